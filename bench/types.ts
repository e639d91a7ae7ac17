import type { Server } from './heal/types.ts';

/** Calls a tool and gives its reply. Throws when the tool reports an error. */
export type Call = (tool: string, args?: Record<string, unknown>) => Promise<string>;

export interface Control {
  role: 'button' | 'link' | 'menuitem' | 'textbox';
  name: string;
  /** The row or list item that holds the control, by the text of a cell or heading in it. */
  within?: { role: 'row' | 'listitem'; text: string };
}

export type Step = (Control & { do: 'click' }) | (Control & { do: 'fill'; value: string });

/** What an agent can do without looking again, and the texts that it must then have read before it goes on. */
export interface Turn {
  steps: Step[];
  thenReads: string[];
}

export interface Setting {
  browser: string;
  appUrl: string;
  /** An empty project. */
  cwd: string;
}

export interface Connection {
  /** What an agent reads before its first call. */
  definitions: string;
  call: Call;
  close(): Promise<void>;
}

/** How one peer is used at its best. */
export interface Driving {
  open(url: string, reads: string[]): Promise<string>;
  perform(turn: Turn): Promise<string>;
  /** The page, with the peer's default settings. */
  snapshot(): Promise<string>;
  /** The cheapest way to read one text on the page. */
  find(text: string): Promise<string>;
}

/** A file in peers/ exports one of these as `peer`. */
export interface Peer {
  name: string;
  /** The folder of the peer's package, for its version. */
  folder: string;
  /** It is no tool for agents, so only its times for the scenarios mean anything. */
  isFloor?: boolean;
  /** Starts it headless and without calling out. */
  connect(setting: Setting): Promise<Connection>;
  drive(call: Call): Driving;
}

/** A file in scenarios/ exports one of these as `scenario`. Every run gets a new trial, with new data. */
export interface Scenario {
  name: string;
  start(): Promise<Trial>;
}

export interface Trial extends Server {
  /** Opens pages with `agent`, and throws unless the job was done. */
  run(agent: Agent): Promise<void>;
}

/** Drives any peer by the same rules. Paths are on the trial's app. */
export interface Agent {
  open(path: string, reads: string[]): Promise<void>;
  perform(turn: Turn): Promise<void>;
  snapshot(): Promise<string>;
  /** Leaves all calls so far out of the figures. */
  startMeasuring(): void;
}
