import type { DriftEntry, Scope } from 'hoverweave/cloud';

/** Times are milliseconds since 1970. Runs and specs are numbered within their project. */
export interface Tables {
  projects: { id: number; name: string; last_run: number };
  tokens: {
    id: string;
    project: number;
    hash: string;
    scope: Scope;
    name: string;
    created_at: number;
    revoked_at: number | null;
  };
  sessions: { hash: string; token: string; expires_at: number };
  specs: { project: number; id: number; file: string; slug: string };
  runs: RunRow;
  /** The reports that have been taken in, so that none counts twice. */
  reports: { project: number; digest: string; run: number };
  /**
   * One row for a run, as a row for each spec is slow to write and to hand over. `states` has a letter and
   * `durations`, which is JSON, a number for each spec, in the order of their ids.
   */
  results: { project: number; run: number; states: string; durations: string };
  /** JSON, for each spec that did not simply pass. */
  causes: { project: number; run: number; spec: number; cause: string };
  drift: DriftRow;
  /** The business map of each branch's latest run, as JSON. */
  maps: { project: number; branch: string; started_at: number; content: string };
}

export interface RunRow {
  project: number;
  number: number;
  sha: string;
  dirty: 0 | 1;
  branch: string;
  environment: string;
  job: string;
  ci_url: string | null;
  started_at: number;
  ended_at: number;
  received_at: number;
  shard_total: number;
  /** JSON, as are `counts` and `errors`: the numbers of the shards that have arrived. */
  shards: string;
  counts: string;
  errors: string;
}

export interface DriftRow {
  project: number;
  branch: string;
  environment: string;
  spec: number;
  status: DriftEntry['status'];
  since: number;
  /** The last run in which it drifted, and the cause there. */
  run: number;
  cause: string;
  closed_by: number | null;
}
