import type { Untyped } from './schema.ts';
import type { PluginDefinition } from './tool-plugin.ts';

export interface HoverPluginMode {
  /** Unique among all plugins, in lower-case kebab case. */
  id: string;
  label: string;
  description?: string;
  /** Modes that this one cannot coexist with. */
  conflictsWith?: string[];
  /** A CSS colour for the widget while the mode is on. */
  accent?: string;
  engagedHint?: string;
}

interface InModes {
  /** By default the plugin's own mode. `'*'` means always. */
  activeInModes?: string[];
}

export interface HoverPluginMcpServer extends InModes {
  id: string;
  command: string;
  args?: string[];
  env?: Record<string, string>;
}

export interface ChromeProxy {
  port: number;
  spki: string;
}

export interface HoverPluginChromeFlags extends InModes {
  args?: string[];
  userDataDir?: string;
  cdpPort?: number;
  proxy?: ChromeProxy;
}

export interface HoverPluginSystemPromptAddition extends InModes {
  text: string;
}

export interface HoverPluginSaveHandler extends InModes {
  /** The message that the widget sends, by convention `save:<plugin>:<kind>`. */
  type: string;
  label: string;
  description?: string;
  handle(request: { devRoot: string; payload: Untyped }): Promise<{ path: string; slug: string }>;
}

export interface HoverHookCtxBase {
  /** The project's root. */
  devRoot: string;
  /** Sends an event to every connected widget. */
  broadcast(event: { type: string; payload?: unknown }): void;
  app(): Promise<AppInfo>;
  /**
   * Runs an account's saved sign-in in a clean context of the browser, and gives what that left there.
   * If the page has sent no token by then, it opens `tokenPage`.
   */
  signIn(account: string, options?: { tokenPage?: string }): Promise<SignedInState>;
  /** Writes `<slug>.<kind>.spec.ts` among the project's specs, and adds its helpers to the support file. */
  saveSpec(spec: PluginSpec): Promise<{ path: string; slug: string }>;
  /** Replaces the project's secrets in a text with their names. */
  mask(text: string): Promise<string>;
}

export interface AppInfo {
  url: string;
  /** The other origins that the config lists. */
  origins: string[];
  /** Those with a saved sign-in. */
  accounts: string[];
  /** The origins, of the app's and the listed ones, at which an agent may repeat side effects. */
  replayable: string[];
  /** As the Playwright config has it. */
  ignoreHTTPSErrors: boolean;
}

export interface PluginSpec {
  name: string;
  kind: string;
  source: string;
  /** What the source imports from `./hover-support.js`. */
  helpers: string[];
  replace?: boolean;
}

/** Playwright's storage state, and the tokens in use. */
export interface SignedInState {
  cookies: { name: string; value: string; domain: string; path: string; secure: boolean }[];
  origins: { origin: string; localStorage: { name: string; value: string }[] }[];
  /** The token and CSRF headers with which the page calls each origin. */
  headers: Record<string, Record<string, string>>;
}

export interface ServiceStartCtx extends HoverHookCtxBase {
  setChromeProxy(proxy: ChromeProxy | null): void;
  setMcpServerEnv(id: string, env: Record<string, string>): void;
}

export interface ModeActivateCtx extends ServiceStartCtx {
  modeId: string;
}

export interface ModeDeactivateCtx extends HoverHookCtxBase {
  modeId: string;
}

export interface WidgetMessageCtx extends HoverHookCtxBase {
  message: { type: string; payload?: Untyped };
}

export type ShutdownCtx = HoverHookCtxBase;

export interface HoverHooks {
  'hover:service:start'?: (ctx: ServiceStartCtx) => void | Promise<void>;
  'hover:mode:activate'?: (ctx: ModeActivateCtx) => void | Promise<void>;
  'hover:mode:deactivate'?: (ctx: ModeDeactivateCtx) => void | Promise<void>;
  /** What the widget module passed to `send`, while the plugin's mode is on. */
  'hover:widget:message'?: (ctx: WidgetMessageCtx) => void | Promise<void>;
  'hover:service:shutdown'?: (ctx: ShutdownCtx) => void | Promise<void>;
}

/** A mode plugin. It may have the fields of a tool plugin as well. */
export interface HoverPluginManifest extends PluginDefinition {
  apiVersion: 1;
  mode?: HoverPluginMode;
  mcpServers?: HoverPluginMcpServer[];
  chromeFlags?: HoverPluginChromeFlags;
  systemPromptAdditions?: HoverPluginSystemPromptAddition[];
  widgetEventTypes?: string[];
  /** The absolute path of a module that runs in the widget. */
  widgetEntry?: string;
  saveHandlers?: HoverPluginSaveHandler[];
  hooks?: HoverHooks;
}

export function defineHoverPlugin<Options = void>(
  factory: (options?: Options) => HoverPluginManifest,
): (options?: Options) => HoverPluginManifest {
  return factory;
}
