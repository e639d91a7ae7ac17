import type { ArgsOf, ToolSchema, Untyped } from './schema.ts';
import type { PluginSession, PluginStorage } from './session.ts';

type Awaitable<Value> = Value | Promise<Value>;
export type ToolArgs = Record<string, Untyped>;

/** `.weavetab/config.json` in the project, over `~/.weavetab/config.json`. Reading it needs `config.read`. */
export type HostConfig = Record<string, Untyped>;

export interface ToolResult {
  content: { type: string; text?: string; data?: string; mimeType?: string; [more: string]: unknown }[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
}

/** An MCP result, a text, or any other value, which is sent as JSON. */
// biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement has to fit
export type ToolReturn = ToolResult | string | number | boolean | object | null | undefined | void;

export interface ToolDefinition<Schema extends ToolSchema | undefined = Untyped> {
  name: string;
  description: string;
  schema?: Schema;
  /** Another name for `schema`. */
  inputSchema?: Schema;
  /** `false` for a tool that needs no browser. It then runs beside other calls, and has no page. */
  requiresSession?: boolean;
  readOnly?: boolean;
  /** 50 seconds unless given, and 10 minutes at most. */
  timeoutMs?: number;
  handler(args: ArgsOf<Schema>, session: PluginSession, config: HostConfig): Awaitable<ToolReturn>;
}

/** Runs what was overridden, with the call's arguments unless given others. A failure is a result with `isError`. */
export type Original = (args?: ToolArgs, ...ignored: unknown[]) => Promise<ToolResult>;

export type ToolOverride =
  | ((args: ToolArgs, session: PluginSession, config: HostConfig, original: Original) => Awaitable<ToolReturn>)
  | {
      description?: string;
      handler(args: ToolArgs, session: PluginSession, original: Original): Awaitable<ToolReturn>;
    };

/** Hooks get no session while there is no page to touch. */
type MaybeSession = PluginSession | undefined;

/** What it returns is merged into the arguments, unless that blocks the call. */
export type BeforeHook = (
  name: string,
  args: ToolArgs,
  session: MaybeSession,
  // biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement has to fit
) => Awaitable<{ __blocked: true; reason?: string } | ToolArgs | undefined | void>;

/** Anything that it returns, except `undefined`, replaces the result. */
export type AfterHook = (
  name: string,
  args: ToolArgs,
  result: ToolResult,
  session: MaybeSession,
) => Awaitable<ToolReturn>;

export interface ActionHooks {
  beforeToolCall: BeforeHook;
  onBeforeAction: BeforeHook;
  afterToolCall: AfterHook;
  onAfterAction: (name: string, result: ToolResult, session: MaybeSession, args: ToolArgs) => Awaitable<ToolReturn>;
  /** After a step that changed the tab's address. */
  onPageNavigate: (url: string, session: MaybeSession) => unknown;
  /** After a step that changed what the page shows. */
  onDOMMutation: (change: { url: string; step: string }, session: MaybeSession) => unknown;
}

export interface PromptDefinition {
  name: string;
  description?: string;
  arguments?: { name: string; description?: string; required?: boolean }[];
  handler(args: Record<string, string>): Awaitable<string | { messages: unknown[] }>;
}

export interface ResourceDefinition {
  uri: string;
  name?: string;
  description?: string;
  mimeType?: string;
  handler(uri: string): Awaitable<string | { contents: unknown[] } | object>;
}

/** Run by `weavetab plugin run <plugin> <name> [args…]`, which prints what it returns. */
export interface CommandDefinition {
  name: string;
  description?: string;
  handler(args: string[]): Awaitable<ToolReturn>;
}

export interface HudState {
  action?: string;
  badge?: string;
  /** Any CSS colour. */
  badgeColor?: string;
  groupState?: string;
}

/** Takes a registration back. */
export type Dispose = () => void;

export interface PluginContext<Config = Record<string, Untyped>> {
  name: string;
  /** The user's values over `defaultConfig`. */
  config: Config;
  /** Merges values into the plugin's `config.json`. Needs `config.write`. */
  saveConfig(values: Partial<Config>): Promise<void>;
  storage: PluginStorage;
  logger: Record<'debug' | 'info' | 'log' | 'warn' | 'error', (...parts: unknown[]) => void>;
  mcp: {
    registerTool<const Schema extends ToolSchema | undefined = undefined>(tool: ToolDefinition<Schema>): Dispose;
    overrideTool(name: string, override: ToolOverride): Dispose;
    removeTool(name: string): Dispose;
    registerPrompt(prompt: PromptDefinition): Dispose;
    registerResource(resource: ResourceDefinition): Dispose;
  };
  hooks: { [Name in keyof ActionHooks]: (hook: ActionHooks[Name]) => Dispose };
  extension: {
    showThought(session: MaybeSession | null, text: string, options?: { durationMs?: number }): Promise<void>;
    /** A state without text takes the plugin's row away. */
    setHudState(session: MaybeSession | null, state: HudState): Promise<void>;
  };
}

export interface PluginDefinition<Config = Record<string, Untyped>> extends Partial<ActionHooks> {
  name: string;
  version?: string;
  description?: string;
  defaultConfig?: Config;
  tools?: ToolDefinition[];
  overrides?: Record<string, ToolOverride>;
  removeTools?: string[];
  prompts?: PromptDefinition[];
  resources?: ResourceDefinition[];
  commands?: CommandDefinition[];
  /** A paragraph for the agent, given when it connects. */
  instructions?: string;
  onLoad?(ctx: PluginContext<Config>): unknown;
  onUnload?(ctx: PluginContext<Config>): unknown;
}

export function definePlugin<Config = Record<string, Untyped>>(
  plugin: PluginDefinition<Config>,
): PluginDefinition<Config> {
  return plugin;
}

export function defineTool<const Schema extends ToolSchema | undefined = undefined>(
  tool: ToolDefinition<Schema>,
): ToolDefinition<Schema> {
  return tool;
}
