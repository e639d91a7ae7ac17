import type { Verdict } from '../verdict/index.ts';

export const API = '/api/v1';
export const WIRE_VERSION = 1;
export const DEFAULT_ENVIRONMENT = 'default';

export const LIMITS = {
  reportMegabytes: 50,
  specFiles: 10_000,
  nesting: 200,
  shards: 1000,
  mapCharacters: 1_000_000,
  nameCharacters: 250,
};

export type Scope = 'full' | 'push';

/** A pass, a skip, or the verdict on a failure. */
export type State = 'passed' | 'skipped' | Verdict['kind'];

export const FAILED_STATES: State[] = ['bug', 'blocked', 'unclear', 'drift'];

export interface Me {
  project: string;
  token: { id: string; name: string; scope: Scope };
}

/** Why a spec did not simply pass. */
export interface Cause {
  reason?: string;
  /** The test that failed, as in `[firefox] pays by card`. */
  test?: string;
  /** The tests that are marked `skip`, `fixme` or `fail`, named in the same way. */
  skipped?: string[];
  locator?: string;
  step?: string;
  message?: string;
  /** The file's name and the line, as in `checkout.spec.ts:12`. */
  at?: string;
}

export interface SpecRun extends Cause {
  slug: string;
  file: string;
  state: State;
  durationMs: number;
}

export interface Run {
  number: number;
  /** `pending` waits for shards and has no failure so far. `partial` has given up waiting. */
  status: 'passed' | 'failed' | 'flaky' | 'pending' | 'partial' | 'empty';
  /** Empty when the client found none. */
  commit: string;
  /** Tracked files differed from the commit. */
  dirty: boolean;
  branch: string;
  environment: string;
  ciUrl?: string;
  startedAt: string;
  durationMs: number;
  shards: { received: number; total: number };
  counts: Partial<Record<State, number>>;
  /** Failures that belong to no spec. */
  errors: string[];
}

export interface RunDetails extends Run {
  /** Worst first. */
  specs: SpecRun[];
}

export interface DriftEntry extends Cause {
  slug: string;
  file: string;
  branch: string;
  environment: string;
  status: 'open' | 'closed' | 'dismissed';
  /** When the first of its drifted runs began. */
  since: string;
  /** The last run in which it drifted. */
  run: { number: number; commit: string; startedAt: string; ciUrl?: string };
  /** The number of the run that passed. */
  closedBy?: number;
}

export interface Queue {
  requests: DriftEntry[];
  total: number;
}

/** All that an agent is told, in one request. */
export interface Context extends Me {
  /** The open entries, those of the asker's branch first. */
  queue: Queue;
  /** For each environment the run of the asker's commit, else the branch's latest, with the specs that did not pass. */
  runs: RunDetails[];
}

export interface Receipt {
  project: string;
  run: Run;
  /** The server had this report already, and changed nothing. */
  duplicate: boolean;
  /** The slugs whose queue entries this report opened and closed. */
  opened: string[];
  closed: string[];
}

export interface FlakySpec {
  slug: string;
  file: string;
  /** Runs in which it passed only on a retry. */
  retries: number;
  /** Runs in which it failed although another run of that commit and environment passed. */
  flips: number;
  /** The runs that it was part of. */
  runs: number;
}
