import type { Chain } from '../flow/chain.ts';
import type { Bindings } from '../flow/phrase.ts';
import type { Control } from '../spec/controls.ts';
import type { ScriptStep } from '../spec/script.ts';
import type { Use } from './runner/protocol.ts';

/** A use of a locator in a healing run, and what came of it. */
export interface Visit extends Use {
  /** The same in every run of the same source: the call's site, and how often it had been reached. */
  place: string;
  bindings: Bindings;
  /** The slug of the sidecar that keeps its fingerprint. */
  owner?: string;
  /** Its fingerprint: the stored one, or a new one where it was repaired or had none. */
  control?: Control;
  repaired?: Chain;
  evidence?: string[];
  /** The steps that the agent put before it. */
  inserted?: ScriptStep[];
}

/** What the agent has said about a place where healing stopped. */
export interface Direction {
  inserted: ScriptStep[];
  /** How to find the element that it pointed at, and the token of the run in which it did. */
  use?: { chain: Chain; unique: string };
}
