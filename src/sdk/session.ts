import type { Untyped } from './schema.ts';

export type Listener = (params: Untyped) => unknown;

/** A command takes its parameters. An event takes a listener, or with nothing gives its next occurrence. */
export interface CdpMember {
  (listener: Listener): () => void;
  (params?: object): Promise<Untyped>;
}

export type CdpDomain<Known extends string = never> = Record<Known, CdpMember> & Record<string, CdpMember>;

type Switch = 'enable' | 'disable';

/** A step of `browser_act`. */
export interface PluginStep {
  do: string;
  on?: string;
  in?: string;
  to?: string;
  value?: string;
  is?: string;
}

export interface PluginTab {
  /** Runs a function or an expression in the page and gives its value. Needs `cdp.evaluate`. */
  evaluate<Value, Args extends unknown[]>(
    code: string | ((...args: Args) => Value),
    ...args: Args
  ): Promise<Awaited<Value>>;
  /** Opens an address, as `browser_navigate` does. Needs `cdp.navigate`. */
  navigate(url: string): Promise<void>;
  /** Performs and records steps, as `browser_act` does, and gives its reply. Each verb needs its permission. */
  act(...steps: PluginStep[]): Promise<string>;
}

/** An agent's live tab, in the shape of a `chrome-remote-interface` client. It is the same object in every call. */
export interface PluginSession {
  Runtime: CdpDomain<Switch | 'evaluate' | 'callFunctionOn' | 'consoleAPICalled' | 'exceptionThrown'>;
  Page: CdpDomain<
    | Switch
    | 'getFrameTree'
    | 'navigate'
    | 'reload'
    | 'loadEventFired'
    | 'captureScreenshot'
    | 'addScriptToEvaluateOnNewDocument'
  >;
  Network: CdpDomain<
    | Switch
    | 'getCookies'
    | 'getAllCookies'
    | 'setCookie'
    | 'setCookies'
    | 'emulateNetworkConditions'
    | 'requestWillBeSent'
    | 'responseReceived'
  >;
  Fetch: CdpDomain<Switch | 'fulfillRequest' | 'failRequest' | 'continueRequest' | 'requestPaused'>;
  Emulation: CdpDomain<'setCPUThrottlingRate' | 'setEmulatedMedia'>;
  DOM: CdpDomain<Switch | 'getDocument' | 'querySelector' | 'getOuterHTML'>;
  Input: CdpDomain<'dispatchMouseEvent' | 'dispatchKeyEvent' | 'insertText'>;
  Accessibility: CdpDomain<Switch | 'getFullAXTree'>;
  Performance: CdpDomain<Switch | 'getMetrics'>;
  DOMSnapshot: CdpDomain<'captureSnapshot'>;
  Log: CdpDomain<Switch | 'entryAdded'>;
  CSS: CdpDomain<Switch>;
  Overlay: CdpDomain<Switch>;

  send(method: string, params?: object): Promise<Untyped>;
  on(event: string, listener: Listener): this;
  once(event: string, listener: Listener): this;
  off(event: string, listener: Listener): this;
  removeListener(event: string, listener: Listener): this;

  tab: PluginTab;
  storage: PluginStorage;
  /** The plugin's config, over the host's where `config.read` is granted. */
  config: Record<string, Untyped>;
  /** This same object. */
  session: PluginSession;
  /** There is no desktop automation here, so each method throws. */
  desktop: Record<string, (...args: unknown[]) => Promise<never>>;
}

/** JSON values by key, in `~/.weavetab/plugins/<name>/storage.json`. Each write is atomic across servers. */
export interface PluginStorage {
  get<Value = Untyped>(key: string): Promise<Value | null>;
  get<Value>(key: string, fallback: Value): Promise<Value>;
  set(key: string, value: unknown): Promise<void>;
  /** Says whether there was such a key. */
  delete(key: string): Promise<boolean>;
  getJSON: PluginStorage['get'];
  setJSON: PluginStorage['set'];
  getWithExpiry: PluginStorage['get'];
  setWithExpiry(key: string, value: unknown, ttlMs: number): Promise<void>;
  /** The stored value, or else what `make` gives, which is then stored. */
  remember<Value>(key: string, ttlMs: number, make: () => Value | Promise<Value>): Promise<Value>;
  remember<Value>(key: string, make: () => Value | Promise<Value>, ttlMs?: number): Promise<Value>;
  /** Changes a value without losing another server's change. `change` may run more than once. */
  update<Value = Untyped>(key: string, change: (value: Value | null) => Value | Promise<Value>): Promise<Value>;
  list(prefix?: string): Promise<string[]>;
  clear(): Promise<void>;
  /** The plugin's data folder, or a path inside it. */
  getPath(...parts: string[]): string;
}
