import { fromJsonSchema } from '@modelcontextprotocol/server';
import { VERBS } from '../flow/step.ts';
import { clip } from '../flow/text.ts';
import { HoverError, messageOf } from '../project/errors.ts';
import { isRecord } from '../project/files.ts';
import { maskDeep } from '../tools/result.ts';
import { badArguments, type Catalog, type ServedTool } from '../tools/served.ts';
import { askForResult, TOOL_PATIENCE } from './intercept.ts';
import type { Offer } from './offer.ts';
import type { PluginRecord } from './record.ts';
import { ourToolName } from './tool-names.ts';
import type { ToolPlugin } from './tool-plugin.ts';

const LONGEST_TOOL = 600_000;
// Claude Code cuts a server's instructions at about 4,000 characters.
const LONGEST_INSTRUCTIONS = 1000;
const STEP_NAMES = VERBS.map((verb) => `browser_${verb}`);

/** The built-ins with what plugins add, change and take away, and what could not be added, by plugin. */
export function merge(base: Catalog, records: PluginRecord[]): { catalog: Catalog; clashes: [string, string][] } {
  const tools = [...base.tools];
  const prompts = [...base.prompts];
  const resources = [...base.resources];
  const instructions = [...base.instructions];
  const withheld = new Map(base.withheld);
  const clashes: [plugin: string, why: string][] = [];
  const plugins = records.flatMap((record) => record.tools ?? []);

  for (const plugin of plugins) {
    const { offer } = plugin;
    const isFree = (kind: string, name: string, isTaken: boolean) => {
      if (isTaken) clashes.push([plugin.name, `The ${kind} ${name} is skipped: that name is taken.`]);
      return !isTaken;
    };
    const question = (what: string) => ({ what, milliseconds: TOOL_PATIENCE });

    for (const tool of offer.tools) {
      const isTaken = STEP_NAMES.includes(tool.name) || tools.some(({ name }) => name === tool.name);
      if (isFree('tool', tool.name, isTaken)) tools.push(serve(plugin, tool));
    }
    for (const prompt of offer.prompts) {
      const { name } = prompt;
      const get = (args: Record<string, string>) => plugin.ask(question(name), (guest) => guest.prompt({ name, args }));
      const isTaken = prompts.some((other) => other.name === name);
      if (isFree('prompt', name, isTaken)) prompts.push({ ...prompt, get });
    }
    for (const resource of offer.resources) {
      const { uri } = resource;
      const read = () => plugin.ask(question(uri), (guest) => guest.resource({ uri }));
      const isTaken = resources.some((other) => other.uri === uri);
      if (isFree('resource', uri, isTaken)) resources.push({ ...resource, read });
    }
    for (const { name, why } of offer.skipped) withheld.set(name, why);
    if (offer.instructions)
      instructions.push(`From the plugin ${plugin.name}: ${clip(offer.instructions, LONGEST_INSTRUCTIONS)}`);
  }

  for (const { name, off, lastOffer } of records) {
    if (!off) continue;
    const why = `The plugin ${name} is off. ${off}`;
    instructions.push(clip(`Tell the user: ${why}`, LONGEST_INSTRUCTIONS));
    for (const tool of lastOffer?.tools ?? []) withheld.set(tool.name, why);
  }

  const amended = tools.flatMap((tool) => {
    const isMeant = (name: string) => ourToolName(name) === tool.name;
    const remover = plugins.find(({ offer }) => offer.removes.some(isMeant));
    if (remover) withheld.set(tool.name, `The plugin ${remover.name} has removed it.`);
    const override = plugins
      .flatMap(({ offer }) => offer.overrides)
      .find(({ name, description }) => description && isMeant(name));
    return remover ? [] : [{ ...tool, description: override?.description ?? tool.description }];
  });
  return { catalog: { tools: amended, prompts, resources, instructions, withheld }, clashes };
}

function serve(plugin: ToolPlugin, tool: Offer['tools'][number]): ServedTool {
  const { name, inputSchema, requiresSession } = tool;
  const fields = isRecord(inputSchema.properties) ? inputSchema.properties : {};
  const ownsSession = 'session' in fields;
  const isClosed = inputSchema.additionalProperties === false && !inputSchema.patternProperties;
  // Some models send null for each argument that they do not use.
  const takesNull = (key: string) => {
    const field = fields[key];
    return !isRecord(field) || typeof field.type !== 'string' || field.type === 'null' || field.nullable === true;
  };
  const own = (args: Record<string, unknown>) => {
    const { session, ...rest } = args;
    return ownsSession ? args : rest;
  };
  let checker: ReturnType<typeof fromJsonSchema> | undefined;
  return {
    name,
    description: tool.description ?? '',
    readOnly: tool.readOnly,
    usesBrowser: requiresSession,
    argumentNames: isClosed ? [...Object.keys(fields), 'session'] : undefined,
    schema: () => inputSchema,
    async validate(given) {
      const args = Object.fromEntries(
        Object.entries(given ?? {}).filter(([key, value]) => value !== null || takesNull(key)),
      );
      if (tool.checksArgs) return args;
      try {
        checker ??= fromJsonSchema(inputSchema);
      } catch (error) {
        throw new HoverError(`The plugin ${plugin.name} gives ${name} a schema that is not valid: ${messageOf(error)}`);
      }
      const { issues } = await checker['~standard'].validate(own(args));
      if (issues) throw badArguments(issues.map(({ message }) => message.replaceAll(/\bdata\/|\bdata /g, '')));
      return args;
    },
    run(args, _call, scope) {
      const milliseconds = Math.min(tool.timeoutMs ?? TOOL_PATIENCE, LONGEST_TOOL);
      return askForResult(
        plugin,
        { what: name, milliseconds, scope, withSession: requiresSession },
        (guest, { session }) => guest.tool({ name, args: maskDeep(own(args), scope.mask), session }),
      );
    },
  };
}
