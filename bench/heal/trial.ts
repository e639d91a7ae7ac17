import type { Driver } from '../../src/browser/driver.ts';
import type { Chain } from '../../src/flow/chain.ts';
import { Examiner, type Refusal } from '../../src/heal/examine.ts';
import { Scene } from '../../src/heal/scene.ts';
import type { Visit } from '../../src/heal/visit.ts';
import { locatorText } from '../../src/spec/controls.ts';
import type { Recorded } from './record.ts';
import type { Conventions, Kind } from './types.ts';

/** `unnoticed`: the old locator now finds another element, and the healer lets the step act on it. */
export const OUTCOMES = ['unaffected', 'repaired', 'refused', 'unnoticed', 'wrong'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Answer {
  outcome: Outcome;
  refusal?: Refusal;
  repair?: string;
  evidence?: string[];
}

/** One change, and what the healer made of it. */
export interface Trial {
  kinds: Kind[];
  recorded: Recorded;
  change: string;
  /** The old locator no longer finds the control. */
  broke: boolean;
  withFingerprint: Answer;
  without: Answer;
}

function findsControl(scene: Scene, chain: Chain): Promise<boolean> {
  return scene.locate(chain).evaluateAll((found) => healBench.isControl(found));
}

async function ask(scene: Scene, { chain, does }: Recorded, broke: boolean, fingerprint?: string): Promise<Answer> {
  const { run, tabs } = scene.driver;
  const visit: Visit = {
    id: 'step',
    page: 'page',
    place: 'step',
    chain,
    purpose: { does },
    bindings: run.bindings,
    control: fingerprint && JSON.parse(fingerprint),
  };
  // An error from an earlier change is not this one's.
  tabs.journal.takeUnreported();
  const refusal = await new Examiner(() => []).action(scene, visit);
  if (refusal) return { outcome: 'refused', refusal };
  const { repaired, evidence } = visit;
  if (!repaired) return { outcome: broke ? 'unnoticed' : 'unaffected' };
  const outcome = (await findsControl(scene, repaired)) ? (broke ? 'repaired' : 'unaffected') : 'wrong';
  return { outcome, repair: locatorText(repaired, run.bindings), evidence };
}

/** Changes the page, asks the healer and undoes the change. Gives `undefined` if it does not suit the control. */
export async function attempt(
  driver: Driver,
  recorded: Recorded,
  { kinds, rolls, conventions }: { kinds: Kind[]; rolls: number[]; conventions: Conventions },
): Promise<Trial | undefined> {
  const scene = new Scene(driver, driver.tabs.current);
  const { page } = scene.tab;
  const { control, target, handle, chain, fingerprint } = recorded;
  const order = { kinds, control, target, handle, conventions, rolls };
  const change = await page.evaluate((given) => healBench.apply(given), order);
  if (!change) return undefined;
  const broke = !(await findsControl(scene, chain));
  const withFingerprint = await ask(scene, recorded, broke, fingerprint);
  const without = await ask(scene, recorded, broke);
  await page.evaluate(() => healBench.undo());
  if (!(await scene.locate(chain).count())) throw new Error(`This change could not be undone: ${change}`);
  return { kinds, recorded, change, broke, withFingerprint, without };
}
