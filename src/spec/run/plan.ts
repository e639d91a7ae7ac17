/** The variable that holds the path of the plan, for the code that runs inside Playwright's processes. */
export const PLAN_VARIABLE = 'HOVER_RUN_PLAN';

/** What the wrapper config needs to know about one run. */
export interface RunPlan {
  root: string;
  /** Absolute paths of the files to run. */
  files: string[];
  target: string;
  /** `proof` is one Chromium project, once. `chromium` is every Chromium project. `all` is what plain Playwright runs. */
  mode: 'proof' | 'chromium' | 'all';
  /** False when the config's web servers serve another address than the target. */
  webServers: boolean;
  browser?: { path: string; chosen: boolean };
  sandbox: boolean;
  /** For Chromium, before the config's own. */
  switches: string[];
  /** Reporters that a person asked for, besides ours. */
  reporters: string[];
  /** For the proof of a draft: where the spec will be saved, and the folder that holds its baselines until then. */
  draft?: { destination: string; baselines: string };
  /** Screenshots that have no baseline write one. */
  newBaselines?: boolean;
  /** A `reset` setting to run before the first test, for files that do not run it themselves. */
  reset?: string;
  /** The folder in which to note the scripts that each browser context runs. */
  traceDir?: string;
  outputDir: string;
  playwrightFolder: string;
}

export type Progress =
  | { type: 'begin'; tests: number }
  | { type: 'test'; file: string; title: string; status: string; durationMs: number; retry: number };
