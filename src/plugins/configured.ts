import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { HoverError, messageOf } from '../project/errors.ts';
import { isRecord } from '../project/files.ts';
import { printingToStderr } from '../project/load-config.ts';
import type { HoverPluginManifest } from '../sdk/mode-plugin.ts';
import type { PluginDefinition } from '../sdk/tool-plugin.ts';
import { hasToolSide } from './guest/definition.ts';
import { shareFolder } from './home.ts';
import { inThisProcess } from './in-process.ts';
import { EVERYTHING, Grants } from './permissions.ts';
import type { PluginRecord } from './record.ts';
import { type Surroundings, ToolPlugin } from './tool-plugin.ts';

const text = z.string().min(1);
const texts = z.array(z.string()).optional();
const callback = z.custom((value) => typeof value === 'function', 'Invalid input: expected a function');
const port = z.int().min(0).max(65_535);
const inModes = { activeInModes: texts };

const modeFields = {
  mode: z
    .object({
      id: z
        .string()
        .regex(/^[a-z\d]+(-[a-z\d]+)*$/, 'Invalid input: expected lower-case kebab case, such as "api-test"'),
      label: text,
      description: z.string().optional(),
      conflictsWith: texts,
      accent: z.string().optional(),
      engagedHint: z.string().optional(),
    })
    .optional(),
  mcpServers: z
    .array(
      z.object({ id: text, command: text, args: texts, env: z.record(z.string(), z.string()).optional(), ...inModes }),
    )
    .optional(),
  chromeFlags: z
    .object({
      args: texts,
      userDataDir: text.optional(),
      cdpPort: port.optional(),
      proxy: z.object({ port, spki: z.string() }).optional(),
      ...inModes,
    })
    .optional(),
  systemPromptAdditions: z.array(z.object({ text: z.string(), ...inModes })).optional(),
  widgetEventTypes: texts,
  widgetEntry: text.refine(isAbsolute, 'Invalid input: expected an absolute path').optional(),
  saveHandlers: z.array(z.object({ type: text, label: text, handle: callback, ...inModes })).optional(),
};
const modeSchema = z.object({ ...modeFields, hooks: z.record(z.string(), callback.optional()).optional() });

interface Checked {
  definition: PluginDefinition;
  manifest?: HoverPluginManifest;
  config?: Record<string, unknown>;
}

/** Turns the plugins that a project lists, of either shape, into records. Any fault or conflict refuses them all. */
export async function loadConfigured(entries: readonly unknown[], around: Surroundings): Promise<PluginRecord[]> {
  const plugins = entries.flat().flatMap((entry, index) => (entry ? [check(entry, `plugins[${index}]`)] : []));
  plugins.forEach(refuseConflicts);
  const records = plugins.map(({ definition, manifest, config }): PluginRecord => {
    const { name, version } = definition;
    const launch = { grants: new Grants(name, [EVERYTHING]), open: () => inThisProcess(definition), config };
    return {
      name,
      version,
      source: 'project',
      manifest,
      tools: hasToolSide(definition) ? new ToolPlugin(launch, around) : undefined,
    };
  });
  for (const { name, tools } of records) {
    try {
      await tools?.start();
    } catch (error) {
      await Promise.all(records.map((record) => record.tools?.stop()));
      throw new HoverError(
        `The project's plugin ${name} failed. ${messageOf(error)}\nMend it and restart the server, or take it out of hover.config.`,
      );
    }
  }
  return records;
}

function check(entry: unknown, where: string): Checked {
  const { plugin, config } = isRecord(entry) && 'plugin' in entry ? entry : { plugin: entry, config: undefined };
  let value = plugin;
  try {
    // What defineHoverPlugin gives, listed without a call.
    if (typeof plugin === 'function') value = printingToStderr(() => plugin(config));
  } catch (error) {
    throw new HoverError(`${where} failed: ${messageOf(error)}`);
  }
  if (!isRecord(value) || typeof value.name !== 'string' || !value.name.trim())
    throw new HoverError(
      `${where} is not a plugin. Import one made with definePlugin or defineHoverPlugin, give it a name, and list what you imported.`,
    );
  const definition = value as unknown as PluginDefinition;
  const checked = { definition, config: isRecord(config) ? config : undefined };
  const hasModeHooks = Object.keys(value.hooks ?? {}).some((hook) => hook.startsWith('hover:'));
  if (!hasModeHooks && !['apiVersion', ...Object.keys(modeFields)].some((field) => field in value)) return checked;

  if (value.apiVersion !== 1)
    throw new HoverError(
      `The plugin ${value.name} has apiVersion ${JSON.stringify(value.apiVersion)}, and Hoverweave supports 1. Use a version of it that is written for 1.`,
    );
  const problems = modeSchema.safeParse(value).error?.issues ?? [];
  if (problems.length > 0)
    throw new HoverError(
      `The plugin ${value.name} is not valid. ${problems.map(({ path, message }) => `${z.core.toDotPath(path)}: ${message}.`).join(' ')}`,
    );
  return { ...checked, manifest: definition as HoverPluginManifest };
}

function refuseConflicts({ definition: { name }, manifest }: Checked, index: number, all: Checked[]): void {
  for (const earlier of all.slice(0, index)) {
    const other = earlier.definition.name;
    if (shareFolder(other, name))
      throw new HoverError(
        `Two plugins are named ${other === name ? name : `${other} and ${name}`}. Each needs a name of its own.`,
      );
    if (manifest?.mode && manifest.mode.id === earlier.manifest?.mode?.id)
      throw new HoverError(
        `The plugins ${other} and ${name} both have the mode "${manifest.mode.id}". Take one of them out.`,
      );
  }
}
