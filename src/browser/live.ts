import type { Locator as LiveLocator } from 'playwright-core';
import { type Check, holds, type Observed } from '../flow/check.ts';
import type { Locator } from '../flow/locator.ts';
import { AGENT_KEY, type Approach, type PageAgent, type PageNode, type Sighting } from '../flow/page-node.ts';
import { HoverError } from '../project/errors.ts';
import type { Driver } from './driver.ts';
import { playwrightReason } from './errors.ts';
import { type Choice, locatorsFor, take, unpositionedFor } from './locate/choose.ts';
import type { Setting } from './locate/keys.ts';
import { sight } from './sighting.ts';
import { isFrame } from './tree/page-tree.ts';

export interface Confirmed extends Approach {
  locator: Locator;
}

const MAX_TRIES = 10;

/**
 * The best locator that Playwright itself resolves to this element and no other.
 * Gives `undefined` when the element has left the page since the tree was read.
 */
export async function confirmLocator(
  driver: Driver,
  node: PageNode,
  setting: Setting,
  choice: Choice & { pointing?: boolean } = {},
): Promise<Confirmed | undefined> {
  const holder = setting.tree.ancestorsOf(node).find(isFrame);
  const outer = holder && (await confirmLocator(driver, holder, setting, { pointing: choice.pointing }));
  if (holder && !outer) return undefined;
  const resolve = async (locator: Locator) => {
    const { ids, approach } = await resolveLive(driver, locator, node, choice.pointing);
    // What lies over a frame may lie over the element in it.
    return { ids, approach: { ...approach, coveredBy: approach.coveredBy ?? outer?.coveredBy } };
  };
  const frame: Locator = outer ? [...outer.locator, { by: 'frame' }] : [];
  for (const locator of take(locatorsFor(node, setting, { ...choice, frame }), MAX_TRIES)) {
    const { ids, approach } = await resolve(locator);
    if (!ids.includes(node.id)) continue;
    if (ids.length === 1) return { locator, ...approach };
    const visible: Locator = [...locator, { by: 'visible' }];
    const rivalsAreHidden = ids.every((id) => id === node.id || !setting.tree.get(id));
    if (rivalsAreHidden && (await resolve(visible)).ids.join() === `${node.id}`)
      return { locator: visible, ...approach };
  }
  for (const locator of unpositionedFor(node, setting, frame)) {
    const { ids, approach } = await resolve(locator);
    const index = ids.indexOf(node.id);
    if (index >= 0)
      return { locator: ids.length === 1 ? locator : [...locator, { by: 'position', index }], ...approach };
  }
  return undefined;
}

async function resolveLive(driver: Driver, locator: Locator, node: PageNode, pointing = false): Promise<Sighting> {
  const frame = driver.tabs.current.mirror.frameOf(node);
  const sighting = sight(driver.locate(locator), frame, pointing ? node.id : undefined).catch(() => undefined);
  const { ids = [], approach = {}, shortcut } = (await driver.tabs.attend(sighting)) ?? {};
  driver.sighted = shortcut === undefined ? undefined : { locator, shortcut };
  return { ids, approach };
}

function idsOf(locator: LiveLocator): Promise<(number | undefined)[]> {
  return locator.evaluateAll(
    (elements, key) => elements.map((element) => (Reflect.get(window, Symbol.for(key)) as PageAgent).idOf(element)),
    AGENT_KEY,
  );
}

/** An id for each element that a locator finds. One that was never read has none. */
export function idsFound(driver: Driver, locator: LiveLocator): Promise<(number | undefined)[]> {
  return driver.tabs.attend(idsOf(locator).catch(() => []));
}

/** The ids of the elements that a CSS selector finds, in every frame. */
export async function selectIds(driver: Driver, selector: string): Promise<number[]> {
  const asking = driver.tabs.current.mirror.askFrames((frame) => idsOf(frame.locator(`css=${selector}`)));
  try {
    return (await driver.tabs.attend(asking)).flat().filter((id) => id !== undefined);
  } catch (error) {
    throw error instanceof HoverError
      ? error
      : new HoverError(`That is not a CSS selector: ${playwrightReason(error)}`);
  }
}

/** Whether the printed assertion would pass on the page as it is now. */
export async function holdsLive(driver: Driver, check: Check): Promise<boolean> {
  const page = driver.tabs.all[check.tab]?.page;
  if (!page) return false;
  const observing = check.on
    ? driver
        .locate(check.on, check.tab)
        .evaluateAll(observeAll)
        .catch(() => [])
    : Promise.resolve([]);
  const elements = await driver.tabs.attend(observing);
  return holds(
    check,
    { elements, url: page.url(), title: driver.tree.title, baseURL: driver.run.baseURL },
    driver.run.bindings,
  );
}

/** Runs in the page. */
function observeAll(elements: Element[]): Observed[] {
  return elements.map((element) => {
    const control = (element instanceof HTMLLabelElement && element.control) || element;
    const { width, height } = element.getBoundingClientRect();
    const states = element.getAttributeNames().filter((name) => name.startsWith('aria-'));
    return {
      visible: width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true }),
      text: (element.textContent ?? '') + (element.shadowRoot?.textContent ?? ''),
      value: 'value' in control ? String(control.value) : undefined,
      checked: 'checked' in control ? control.checked === true : control.ariaChecked === 'true',
      disabled: control.matches(':disabled') || !!control.closest('[aria-disabled=true]'),
      attributes: Object.fromEntries(states.map((name) => [name, element.getAttribute(name)])),
    };
  });
}
