import { Driver } from '../browser/driver.ts';
import { DialogOpen, PageError } from '../browser/errors.ts';
import type { BrowserHost } from '../browser/host.ts';
import { holdsLive } from '../browser/live.ts';
import { locatorsFor, take } from '../browser/locate/choose.ts';
import type { RecordedAction, Recording } from '../browser/recording.ts';
import { describeDialog } from '../browser/tabs.ts';
import { labelOf } from '../browser/tree/node-text.ts';
import { query, type Run } from '../browser/tree/query.ts';
import type { Check } from '../flow/check.ts';
import { type Locator, mapPhrases } from '../flow/locator.ts';
import { pattern, replaceIn } from '../flow/phrase.ts';
import { describeLocator } from '../flow/wording.ts';
import { HoverError, messageOf } from '../project/errors.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';
import { runReset, withDataLock } from '../support/reset.ts';
import { signInAs } from './sign-in.ts';

export interface Stage {
  project: Project;
  host: BrowserHost;
  signal?: AbortSignal;
}

const PATIENCE = 3000;

/** Gives `work` a clean context on fresh data, signed in as the flow was. */
export async function inCleanContext<T>(
  { project, host, signal }: Stage,
  flow: { baseURL: string; as?: string },
  work: (driver: Driver) => Promise<T>,
): Promise<T> {
  const { reset } = project.config;
  const { baseURL, as } = flow;
  async function start() {
    const { ignoreHTTPSErrors } = (await readPlaywrightSettings(project)).context;
    if (reset)
      await runReset(reset, { root: project.root, baseURL, ignoreHTTPSErrors }).catch((error) => {
        throw new HoverError(messageOf(error), { cause: error });
      });
    const driver = await Driver.open(host, project, baseURL);
    driver.tabs.signal = signal;
    try {
      if (as !== undefined) await driver.signIn((page) => signInAs(project, as, page));
      return await work(driver);
    } finally {
      void driver.close();
    }
  }
  return reset ? withDataLock(project.root, start, signal) : start();
}

/** Does a recorded action again. The result may have other locators, where the recorded ones held something that varies. */
export async function replayAction(
  driver: Driver,
  step: RecordedAction,
  recording: Pick<Recording, 'run'>,
): Promise<RecordedAction> {
  const action = { ...step.action };
  const targets: RecordedAction['targets'] = {};
  for (const side of ['on', 'to'] as const) {
    const locator = action[side];
    const appearsLater = side === 'on' ? action.reveal : action.do === 'scroll';
    if (!locator || appearsLater) continue;
    const found = await refind(driver, action.tab, locator, () => standIns(step, side, recording.run, driver));
    action[side] = found;
    targets[side] = query(driver.tree, found, driver.run)[0]?.id;
  }
  const outcome = await driver.act(action);
  const dialog = driver.tabs.withDialog?.dialog;
  if (dialog) throw new PageError('A dialog opened that the recording does not answer.', [describeDialog(dialog)]);
  return { action, outcome, targets };
}

export async function replayCheck(driver: Driver, check: Check): Promise<void> {
  const passed = await driver.eventually(async () => (await holdsLive(driver, check)) || undefined, 5000);
  if (!passed) throw new HoverError('It was not so.');
}

async function refind(
  driver: Driver,
  tab: number,
  locator: Locator,
  others: () => Iterable<Locator>,
): Promise<Locator> {
  if (!driver.tabs.all[tab]?.isOpen) throw new HoverError('The tab that it belongs to did not open.');
  const count = (candidate: Locator) => driver.tabs.attend(driver.locate(candidate, tab).count());
  let matches = await count(locator);
  if (matches === 1) return locator;
  for (const other of matches === 0 ? others() : []) if ((await count(other)) === 1) return other;
  const once = async () => {
    matches = await count(locator);
    return matches === 1 || undefined;
  };
  if (
    await driver
      .eventually(once, PATIENCE)
      .catch((error) => (error instanceof DialogOpen ? undefined : Promise.reject(error)))
  )
    return locator;
  throw new PageError(
    matches === 0 ? 'Its element was not on the page.' : `Its element was on the page ${matches} times.`,
    [describeLocator(locator)],
  );
}

/** Locators that found just the same element in the recording, without the number or the id that has now turned out to vary. */
function* standIns(
  { action, outcome, targets }: RecordedAction,
  side: 'on' | 'to',
  run: Run,
  driver: Driver,
): Generator<Locator> {
  const locator = action[side] ?? [];
  const node = outcome.before.get(targets[side]);
  if (!node) return;
  const anyNumber = mapPhrases(locator, (phrase) =>
    replaceIn(phrase, /\b\w*\d\w*\b/g, (word) => [pattern(/^\d+$/.test(word) ? '\\d+' : '\\w+')]),
  );
  const recorded = query(outcome.before, anyNumber, run);
  if (recorded.length === 1 && recorded[0] === node) yield anyNumber;
  if (!locator.some(({ by }) => by === 'css' || by === 'testid')) return;
  for (const other of take(locatorsFor(node, { tree: outcome.before, run, hints: [], earlier: [] }), 8)) {
    const [twin] = query(driver.tree, other, driver.run);
    if (twin?.tag === node.tag && labelOf(twin) === labelOf(node)) yield other;
  }
}
