import { createHash } from 'node:crypto';
import type { Driver } from '../../src/browser/driver.ts';
import { Dice } from './dice.ts';
import { controlGroups, record } from './record.ts';
import { attempt, type Trial } from './trial.ts';
import { type App, DRIFTS, type Kind, LOSSES } from './types.ts';

export interface Result extends Trial {
  /** The app, the screen and the change's number on it, as in `shop/cart/7`. */
  id: string;
  app: string;
}

/** Most locators outlive a change of layout, so those changes are drawn more often than they count. */
const WEIGHTS: Record<Kind, number> = { rename: 5, 're-role': 3, move: 5, wrap: 5, reorder: 4, remove: 2, swap: 3 };
const DRAWS = [...DRIFTS, ...LOSSES].flatMap((kind) => Array<Kind>(WEIGHTS[kind]).fill(kind));
const SECOND_CHANGES: [Kind, ...Kind[]] = ['re-role', 'move', 'wrap', 'reorder'];
const CONTROLS_TRIED = 8;
const DRAWS_PER_BREAK = 10;

/** Each change has random numbers of its own, so that it can be rerun alone. */
function rollsFor(key: string): number[] {
  const bytes = createHash('shake256', { outputLength: 512 }).update(key).digest();
  return [...new Uint16Array(Uint8Array.from(bytes).buffer)].map((value) => value / 2 ** 16);
}

function drawKinds(dice: Dice): Kind[] {
  const first = dice.pick(DRAWS) ?? 'rename';
  const second = dice.pick(SECOND_CHANGES);
  const mayCombine = (first === 'rename' || first === 're-role') && first !== second;
  return mayCombine && dice.chance(0.3) ? [first, second] : [first];
}

interface Screen {
  app: App;
  /** The app's name and its own, as in `shop/cart`. */
  path: string;
  driver: Driver;
}

/** Makes changes to a screen until `quota` of them have broken their locator, or makes only the one with a number. */
export async function* measure(
  { app: { data, rows, purposeClass, words }, path, driver }: Screen,
  { seed, quota, only }: { seed: number; quota: number; only?: number },
): AsyncGenerator<Result> {
  const conventions = { data, rows, purposeClass, words };
  const groups = [];
  for (const group of controlGroups(driver.tree)) {
    const usable = [];
    for (const node of group) usable.push(await record(driver, node));
    groups.push(usable.filter((recorded) => recorded !== undefined));
  }
  const pool = groups.filter((group) => group.length > 0);
  const scoped = pool.map((group) => group.filter(({ chain }) => chain.length > 1)).filter((group) => group.length > 0);

  async function change(id: string): Promise<Trial | undefined> {
    const dice = new Dice(rollsFor(`${seed} ${id}`));
    const kinds = drawKinds(dice);
    // Layout matters most to the locators that go through a container.
    const from = /move|wrap|reorder/.test(`${kinds[0]}`) && scoped.length > 0 && dice.chance(0.8) ? scoped : pool;
    for (let tried = 0; tried < CONTROLS_TRIED; tried++) {
      const recorded = dice.pick(dice.pick(from) ?? []);
      const rolls = rollsFor(`${seed} ${id} ${tried}`);
      const trial = recorded && (await attempt(driver, recorded, { kinds, rolls, conventions }));
      if (trial) return trial;
    }
    return undefined;
  }

  const last = only ?? quota * DRAWS_PER_BREAK + 20;
  let broken = 0;
  for (let number = only ?? 1; number <= last && broken < quota; number++) {
    const id = `${path}/${number}`;
    const trial = await change(id);
    if (trial?.broke) broken++;
    if (trial) yield { ...trial, id, app: path.replace(/\/.*/, '') };
  }
  if (!only && broken < quota) throw new Error(`Only ${broken} of ${quota} changes to ${path} broke a locator.`);
}
