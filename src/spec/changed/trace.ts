// What Playwright's processes write about a run. A script's text is beside the traces in `<id>.js`, its map in `<id>.map`.

export const TRACE_ENDING = '.trace.json';

/** A function in a served script, as V8 reports it. */
export type Range = [start: number, end: number, ran: boolean];

export interface ScriptUse {
  id: string;
  url: string;
  /** Absent where coverage may have gaps. Then all of the script counts as run. */
  ranges?: Range[];
}

/** What one browser context ran. */
export interface Trace {
  /** The test files that ran while it was open. None for a global setup. */
  files: string[];
  openedAt: number;
  scripts: ScriptUse[];
  /** What it had run when its cookies or storage were read, as they are after a sign-in that others will reuse. */
  signIn: ScriptUse[];
  /** It was given cookies or storage, so it relies on a sign-in that it did not run. */
  borrowsState: boolean;
  /** Why it may have run more than `scripts`. */
  gap?: string;
}
