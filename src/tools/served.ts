import { z } from 'zod';
import { HoverError } from '../project/errors.ts';
import { listedSchema, PROMPTS, TOOLS } from './catalog.ts';
import type { Scope } from './extensions.ts';
import type { ToolResult } from './reply.ts';
import type { Call, Prompt, Tool } from './tool.ts';

export type Args = Record<string, unknown>;

/** A tool as the pipeline serves it, whether it is built in, a plugin's, or another MCP server's. */
export interface ServedTool {
  name: string;
  description: string;
  readOnly?: boolean;
  /** Whether it takes `session` and waits for that session's earlier calls. */
  usesBrowser: boolean;
  /** Given when it refuses every other argument. */
  argumentNames?: string[];
  /** For the tool of a plugin's MCP server: that server's id, and the tool's name there. */
  origin?: { server: string; name: string };
  schema(): { type: 'object' };
  validate(args: unknown): Args | Promise<Args>;
  /** Answers through `call.reply`, or with a whole result. */
  run(args: Args, call: Call, scope: Scope): Promise<ToolResult | undefined>;
}

export interface ServedPrompt {
  name: string;
  description?: string;
  arguments: { name: string; description?: string; required?: boolean }[];
  get(args: Record<string, string>): Promise<{ messages: unknown[] }>;
}

export interface ServedResource {
  uri: string;
  name: string;
  description?: string;
  mimeType?: string;
  read(): Promise<{ contents: unknown[] }>;
}

/** What a server offers at one moment. */
export interface Catalog {
  tools: ServedTool[];
  prompts: ServedPrompt[];
  resources: ServedResource[];
  /** Paragraphs for the agent, after our own. */
  instructions: string[];
  /** Why a tool, prompt or resource that might be expected is not there, by its name. */
  withheld: Map<string, string>;
}

/** A request for something that is not in the catalog, which MCP answers as a protocol error. */
export class NotOffered extends HoverError {
  constructor(name: string, offered: string[], { withheld }: Catalog) {
    super(`There is no ${name}. ${withheld.get(name) ?? `There are: ${offered.join(', ') || 'none'}.`}`);
  }
}

export function badArguments(problems: string[], advice = ''): HoverError {
  return new HoverError(`Nothing was done, because of the arguments. ${problems.slice(0, 5).join('. ')}.${advice}`);
}

export function serveTool(tool: Tool): ServedTool {
  const argumentNames = Object.keys(tool.input);
  let strict: z.ZodObject | undefined;
  return {
    name: tool.name,
    description: tool.description,
    readOnly: tool.readOnly,
    usesBrowser: 'session' in tool.input,
    argumentNames,
    schema: () => listedSchema(tool),
    validate(args) {
      strict ??= z.strictObject(tool.input);
      const parsed = strict.safeParse(withoutNulls(args ?? {}));
      if (parsed.success) return parsed.data;
      throw badArguments(
        parsed.error.issues.map(({ path, message }) =>
          path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message,
        ),
        ` ${tool.name} takes: ${argumentNames.join(', ') || 'nothing'}.`,
      );
    },
    run: async (args, call) => void (await tool.run(args, call)),
  };
}

function servePrompt({ name, description, argument, text }: Prompt): ServedPrompt {
  return {
    name,
    description,
    arguments: [{ ...argument, required: false }],
    get: async (args) => ({
      messages: [{ role: 'user', content: { type: 'text', text: text(args[argument.name]?.trim() || undefined) } }],
    }),
  };
}

export const BUILT_IN: Catalog = {
  tools: TOOLS.map(serveTool),
  prompts: PROMPTS.map(servePrompt),
  resources: [],
  instructions: [],
  withheld: new Map(),
};

/** Some models send null for each argument that they do not use. In a request's body, deeper down, it is data. */
function withoutNulls(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null || depth > 2) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth + 1));
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, field]) => (field === null ? [] : [[key, withoutNulls(field, depth + 1)]])),
  );
}
