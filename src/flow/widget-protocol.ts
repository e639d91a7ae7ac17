/*
 * What the widget and the service say to each other. Types only, so both halves can import it.
 *
 * The widget never sees a token or a URL. Before `dist/widget/loader.js` runs, `window.__HOVER_LINK__` is set to a
 * `WidgetLink`, and only in a top frame that may show the widget (never in another automated browser):
 *
 * - Under Vite, the page loads `/__hover/loader.js` from its own origin: the link with this start's token, then the
 *   loader. The link is a WebSocket, and `load` is a dynamic import from `/__hover/`.
 * - In Hoverweave's own browser, both are an init script, which runs before the document has a root element. The link
 *   is a binding, and `load` has the service evaluate the file, so no CSP or Trusted Types policy applies.
 *
 * So the loader and each lazy chunk, `dist/widget/<name>.js`, is a self-contained script (IIFE) with no `import`.
 * A plugin's widget module comes the same way: set `window.__HOVER_WIDGET__`, then `load` each of `hello.plugins`.
 */

export interface WidgetLink {
  /** Whether this page is in Hoverweave's browser, where it can be recorded. */
  inHoverBrowser: boolean;
  /** Messages wait until the link is up. */
  send(message: ToService | PluginMessage): void;
  /** Connects, and again whenever the service restarts. Each connection begins with `hello` and the present state. */
  connect(onMessage: (message: ToWidget | PluginMessage) => void, onStatus: (isUp: boolean) => void): void;
  /** Runs `dist/widget/<name>.js`, or a plugin's `module`, at most once in a document. */
  load(name: string): Promise<void>;
}

export interface ModeInfo {
  id: string;
  label: string;
  description?: string;
  accent?: string;
  engagedHint?: string;
  conflictsWith?: string[];
  pluginName: string;
}

/** A plugin's save handler that is on offer in the current mode. */
export interface SaveInfo {
  type: string;
  label: string;
  description?: string;
  pluginName: string;
}

export interface AgentInfo {
  /** For people, such as "Claude Code". */
  name: string;
  available: boolean;
  /** Why it is not, and what to do. */
  problem?: string;
}

/** One thing that happened in a conversation. Each run begins with `prompt` and ends with `session_end`. */
export type AgentEvent =
  | { kind: 'prompt'; text: string }
  | { kind: 'session_start'; sessionId: string; model?: string }
  | { kind: 'text'; text: string }
  /** `summary` is a line for people, such as `click button "Save"`. */
  | { kind: 'tool_use'; id: string; tool: string; summary: string }
  | { kind: 'tool_result'; id: string; isError: boolean; text: string }
  | { kind: 'notice'; text: string }
  /** `summary` is given only when the run failed, and says why. */
  | { kind: 'session_end'; isError: boolean; cancelled?: boolean; summary?: string; costUsd?: number; turns?: number };

export interface StepInfo {
  /** From 1, as `crystallize_spec` numbers them. */
  number: number;
  text: string;
  kind: 'action' | 'check';
}

export interface SavedSpec {
  name: string;
  /** Relative to the project. */
  path: string;
  /** What the spec asserts. */
  report: string;
}

export interface Look {
  corner: `${'top' | 'bottom'}-${'left' | 'right'}`;
  theme: 'system' | 'light' | 'dark';
}

export type CheckKind = 'visible' | 'text' | 'value';

/** The payload of each message that the widget sends. */
export interface ServiceRequests {
  'list-modes': undefined;
  'keep-look': Look;
  /** Answered with `modes`, after an `error` if it was refused, as it is during a run. */
  'set-mode': { modeId: string | null };
  /** With the `sessionId` of an earlier `session_start` it is a follow-up; without, a new conversation. */
  command: { text: string; sessionId?: string; url?: string };
  cancel: undefined;
  /** Forgets the conversation. */
  clear: undefined;
  /** Looks for the agent again. Answered with `agent`. */
  'check-agent': undefined;
  /** Opens a page of the app in Hoverweave's browser. Answered with `opened`. */
  'open-in-hover': { url: string };
  /** Saves the service's recording, whoever made it. */
  'save-spec': { name: string; description?: string; overwrite?: boolean; accept?: ('errors' | 'unproven')[] };
  /** With `fresh: false`, adds to the recording that there is. */
  'record-start': { url: string; fresh?: boolean };
  'record-stop': undefined;
  'record-delete': { number: number };
  /** Answers `wantsFile` with a path in the project, or with none to leave the upload out. */
  'record-upload': { path?: string };
}

/** The payload of each message that the service sends. */
export interface WidgetNotices {
  hello: { plugins: { name: string; module: string }[] };
  /** `switching` is set while hooks run and the browser relaunches. */
  modes: { current: string | null; available: ModeInfo[]; saves: SaveInfo[]; switching?: boolean };
  agent: AgentInfo;
  /** The conversation so far, in place of what the widget has. `event`s add to it. */
  conversation: { events: AgentEvent[]; running: boolean; sessionId?: string };
  event: AgentEvent;
  /** The service's one recording, after each change. `recording` is whether a person's clicks are being taken. */
  steps: { steps: StepInfo[]; recording: boolean; typing?: string; wantsFile?: boolean; saved?: SavedSpec };
  /** For a widget in a clean window, which has stored nothing: how the person last had it. */
  look: Look;
  /** How much of the viewport the window shows. */
  room: { width: number; height: number };
  opened: { url: string };
  'spec-saved': SavedSpec;
  'spec-exists': { slug: string; existingPath: string };
  /** `request` is the type of the message that failed. For a plugin's save, `message` is `<type>: <reason>`. */
  error: { message: string; request?: string };
}

type Enveloped<Payloads> = {
  [Type in keyof Payloads]: Payloads[Type] extends undefined
    ? { type: Type; payload?: undefined }
    : { type: Type; payload: Payloads[Type] };
}[keyof Payloads];

/** A plugin's save: the payload is the dialog's fields. */
export interface SaveRequest {
  type: `save:${string}`;
  payload: Record<string, unknown>;
}

export interface SaveReply {
  type: `save:${string}:saved`;
  payload: { name: string; path: string };
}

/** What a plugin broadcasts, or its widget module sends. */
export interface PluginMessage {
  type: string;
  payload?: unknown;
}

export type ToService = Enveloped<ServiceRequests> | SaveRequest;
export type ToWidget = Enveloped<WidgetNotices> | SaveReply;
