import { setTimeout as delay } from 'node:timers/promises';
import type { Locator as LiveLocator, Page } from 'playwright-core';
import type { Check } from '../../flow/check.ts';
import { AGENT_KEY, type PageAgent } from '../../flow/page-node.ts';
import type { Phrase } from '../../flow/phrase.ts';
import { masksCode } from '../../flow/probe.ts';
import { isOrdinaryWord } from '../../flow/text.ts';
import { HoverError } from '../../project/errors.ts';
import { steadily, type VaryingParts } from '../../support/steady.ts';
import type { Driver } from '../driver.ts';
import { PageError, playwrightReason } from '../errors.ts';
import { idsFound } from '../live.ts';
import { shownText } from '../tree/node-text.ts';
import type { PageTree } from '../tree/page-tree.ts';
import type { Run } from '../tree/query.ts';

export interface Box {
  id: number;
  x: number;
  y: number;
  width: number;
  height: number;
  /** Its attributes, through which a script moves it. */
  attributes: string;
}

/** What one run saw at a screenshot step. It is never the baseline: it only shows what differs between runs. */
export interface Shot {
  tree: PageTree;
  run: Run;
  /** The id of the element, or of the root. */
  subject: number;
  png: Buffer;
  /** Where the elements of the subject's document are in the image. */
  boxes: Box[];
  /** In a replay, the same a moment later, if the page has not held still. */
  later?: Shot;
}

const MOST_PIXELS = 25_000_000;
/** What counts or moves in seconds does so once in this time. */
const TICK_MS = 1050;

/** The run's token and the secrets that the page shows, since a baseline is committed. */
export function textsToMask({ tree, run }: Driver): Phrase[] {
  const values = tree.nodes.flatMap((node) => node.value ?? []);
  const shown = [shownText(tree.root), ...values].join('\n').toLowerCase();
  const isShown = (text: string) => shown.includes(text.toLowerCase());
  const secrets = [...run.bindings.secrets].filter(([, value]) => !isOrdinaryWord(value) && isShown(value));
  return [
    ...secrets.map(([name]): Phrase => [{ hole: 'secret', name }]),
    ...(isShown(run.bindings.unique) ? [[{ hole: 'unique' }] as const] : []),
  ];
}

export async function takeShot(driver: Driver, check: Check): Promise<Shot> {
  const { tabs, run } = driver;
  const tree = await driver.look();
  const subject = driver.subjectOf(check);
  const [id = tree.root.id] = 'page' in subject ? await idsFound(driver, subject) : [];
  const varying = (check.masks ? driver.evaluate(masksCode(check.masks, check.tab)) : {}) as VaryingParts;
  const taking = steadily(subject, varying, async (view, options) => {
    const [area] = await boxesIn(view);
    if (area && area.width * area.height > MOST_PIXELS)
      throw new HoverError(`That is over ${MOST_PIXELS / 1e6} million pixels. Name an element inside it with on.`);
    const png = await view.screenshot({ ...options, animations: 'disabled', scale: 'css' });
    return { png, boxes: await boxesIn(view) };
  });
  const taken = await tabs.attend(taking).catch((error) => {
    throw error instanceof HoverError
      ? error
      : new PageError('No screenshot could be taken.', [playwrightReason(error)]);
  });
  await driver.look();
  return { ...taken, tree, run, subject: id };
}

/** Two runs agree on a countdown, or on a thing in motion, when they are equally fast. A second look tells. */
export async function takeShotTwice(driver: Driver, check: Check): Promise<Shot> {
  const shot = await takeShot(driver, check);
  await delay(TICK_MS);
  const later = await takeShot(driver, check);
  return later.png.equals(shot.png) ? shot : { ...shot, later };
}

/** The subject's own box comes first. */
function boxesIn(view: Page | LiveLocator): Promise<Box[]> {
  return ('page' in view ? view : view.locator(':root')).evaluate((subject, key) => {
    const agent: PageAgent = Reflect.get(window, Symbol.for(key));
    const own = subject.getBoundingClientRect();
    const corner = subject === document.documentElement ? { x: -scrollX, y: -scrollY } : own;
    const elementsIn = (root: ParentNode): Element[] =>
      [...root.querySelectorAll('*')].flatMap((it) => [it, ...(it.shadowRoot ? elementsIn(it.shadowRoot) : [])]);
    return [subject, ...elementsIn(document)].flatMap((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      const id = agent.idOf(element);
      if (id === undefined) return [];
      const attributes = [...element.attributes].map(({ value }) => value.slice(0, 500)).join();
      return { id, x: x - Math.floor(corner.x), y: y - Math.floor(corner.y), width, height, attributes };
    });
  }, AGENT_KEY);
}
