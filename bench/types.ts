import type { Hono } from 'hono';

/** Calls a tool and gives its reply. Throws when the tool reports an error. */
export type Call = (tool: string, args?: Record<string, unknown>) => Promise<string>;

export interface Control {
  role: 'button' | 'textbox';
  name: string;
  /** The text of a cell in the table row that holds the control. */
  row?: string;
}

export type Step = (Control & { do: 'click' }) | (Control & { do: 'fill'; value: string });

/** What an agent can do without looking again, and the texts that it must then have read before it goes on. */
export interface Turn {
  steps: Step[];
  thenReads: string[];
}

/** A file in peers/ exports one of these as `peer`. */
export interface Peer {
  name: string;
  /** The folder of the peer's package, for its version. */
  folder: string;
  /** Arguments and variables for `node`, to start the server headless and without calling out. */
  launch(setting: { browser: string; appUrl: string }): { args: string[]; env?: Record<string, string> };
  open(call: Call, url: string): Promise<string>;
  perform(call: Call, turn: Turn): Promise<string>;
  /** The page, with the peer's default settings. */
  snapshot(call: Call): Promise<string>;
  /** The cheapest way to read one text on the page. */
  find(call: Call, text: string): Promise<string>;
}

/** A file in scenarios/ exports one of these as `scenario`. Every run gets a new trial, with new data. */
export interface Scenario {
  name: string;
  createTrial(): Trial;
}

export interface Trial {
  app: Hono;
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
