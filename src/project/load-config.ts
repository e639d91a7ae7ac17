import { AsyncLocalStorage } from 'node:async_hooks';
import { basename } from 'node:path';
import { createJiti } from 'jiti';
import { z } from 'zod';
import type { HoverConfig, PluginEntry } from '../sdk/config.ts';
import { HoverError, messageOf } from './errors.ts';
import { readText } from './files.ts';
import './launch.ts';
import { nearNames } from './near-names.ts';
import { shippedFile } from './shipped.ts';

const NOT_AN_ORIGIN = 'must be an origin such as "https://login.example.com"';
const origin = z
  .url({ protocol: /^https?$/, error: NOT_AN_ORIGIN, abort: true })
  .refine((url) => !url.includes('*'), `${NOT_AN_ORIGIN}, without wildcards`)
  .transform((url) => new URL(url).origin);

const schema = z.strictObject({
  reset: z.string('must be a string: a shell command, a URL or a path').trim().min(1, 'must not be empty').optional(),
  origins: z.array(origin, 'must be a list, such as ["https://login.example.com"]').optional(),
  sandbox: z.boolean('must be true or false').optional(),
  plugins: z.array(z.custom<PluginEntry>(), 'must be a list of plugins').optional(),
}) satisfies z.ZodType<HoverConfig>;

/** Plugins have state, so a config that lists some is evaluated again only when its own text has changed. */
const withPlugins = new Map<string, { source?: string; config: Promise<HoverConfig> }>();

export async function loadConfig(file: string): Promise<HoverConfig> {
  const source = await readText(file).catch(() => undefined);
  const known = withPlugins.get(file);
  if (known && known.source === source) return known.config;
  const config = readConfig(file);
  withPlugins.set(file, { source, config });
  const hasPlugins = await config.then(
    ({ plugins }) => plugins?.length,
    () => false,
  );
  if (!hasPlugins && withPlugins.get(file)?.config === config) withPlugins.delete(file);
  return config;
}

async function readConfig(file: string): Promise<HoverConfig> {
  const name = basename(file);
  const exported = await evaluate(file).catch((error: unknown) => {
    const cause = messageOf(error).split('\nRequire stack')[0]?.replace(/\s+/g, ' ').trim();
    throw new HoverError(`${name} could not be loaded: ${cause}`, { cause: error });
  });
  if (Object.prototype.toString.call(exported) !== '[object Object]') {
    throw new HoverError(`${name} must export its settings as an object: export default defineConfig({ … }).`);
  }
  const parsed = schema.safeParse(exported);
  if (!parsed.success) throw new HoverError(`${name}: ${parsed.error.issues.flatMap(describeIssue).join(' ')}`);
  return parsed.data;
}

function describeIssue(issue: z.core.$ZodIssue): string[] {
  if (issue.code !== 'unrecognized_keys') return [`${z.core.toDotPath(issue.path)} ${issue.message}.`];
  const known = Object.keys(schema.shape);
  return issue.keys.map((key) => {
    const [near] = nearNames(key, known);
    return `"${key}" is not a setting. ${near ? `Did you mean "${near}"?` : `The settings are ${known.join(', ')}.`}`;
  });
}

async function evaluate(file: string): Promise<unknown> {
  // The alias lets the config import us when we are installed globally or under another name.
  const ours = shippedFile('index.js');
  const alias = { 'hoverweave/plugin-api': ours, hoverweave: ours };
  const jiti = createJiti(file, { alias, moduleCache: false, interopDefault: false, tsconfigPaths: true });
  const source = (await readText(file)) ?? '';
  const module = await printingToStderr(() =>
    jiti.evalModule(source, { filename: file, async: true, forceTranspile: true }),
  );
  return (module as { default?: unknown } | undefined)?.default;
}

let insideConfig: AsyncLocalStorage<true> | undefined;

/** Stdout carries MCP messages and `--json`. What a config prints, now or from a timer, goes to stderr instead. */
export function printingToStderr<T>(work: () => T): T {
  if (!insideConfig) {
    insideConfig = new AsyncLocalStorage();
    const write = process.stdout.write;
    process.stdout.write = (...args: unknown[]) =>
      insideConfig?.getStore()
        ? Reflect.apply(process.stderr.write, process.stderr, args)
        : Reflect.apply(write, process.stdout, args);
  }
  return insideConfig.run(true, work);
}
