import type { Frame, Locator as LiveLocator, Selectors } from 'playwright-core';
import type { Locator } from '../flow/locator.ts';
import { AGENT_KEY, type PageAgent, SIGHTING_EVENT, type Sighting } from '../flow/page-node.ts';
import { messageOf } from '../project/errors.ts';
import { askAgent } from './mirror.ts';

const ENGINE = 'hoverweave';
const LET_GO = 'The sighted element may have changed';

let searches = 0;

/** Runs in the world where Playwright acts. `report` passes on what the locator before it found, and `held` gives that again. */
function createEngine(eventName: string, letGo: string) {
  let held: { token?: string; element: Element } | undefined;
  // After any change the locator may mean another element: lists reuse their rows for other items.
  const observer = new MutationObserver(() => {
    held = undefined;
    observer.disconnect();
  });
  const watchAround = (node: Node) => {
    const root = Node.prototype.getRootNode.call(node);
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    if (root instanceof ShadowRoot) watchAround(root.host);
  };
  return {
    queryAll(element: Element, body: string): Element[] {
      const [verb, token] = body.split(' ');
      if (verb === 'report') {
        held = { token, element };
        watchAround(element);
        EventTarget.prototype.dispatchEvent.call(
          element,
          new CustomEvent(eventName, { composed: true, detail: token }),
        );
      }
      if (!held || held.token !== token) throw new Error(letGo);
      return [held.element];
    },
  };
}

/** For the contexts that this process creates from now on. */
export async function registerSightingEngine(selectors: Selectors): Promise<void> {
  const content = `(${createEngine})(...${JSON.stringify([SIGHTING_EVENT, LET_GO])})`;
  // A process that starts a second browser has registered it before.
  await selectors.register(ENGINE, { content }, { contentScript: true }).catch(() => {});
}

/**
 * What a locator finds. With one element comes `shortcut`, a selector that finds it again without a search.
 * `approached` is the element that the pointer is to go to.
 */
export async function sight(
  locator: LiveLocator,
  frame: Frame | undefined,
  approached?: number,
): Promise<Sighting & { shortcut?: string }> {
  const token = `${++searches}`;
  const count = await locator
    .locator(`${ENGINE}=report ${token}`)
    .count()
    .catch(() => undefined);
  const sighting = frame && count !== undefined ? await askAgent(frame, 'sighted', token, approached) : undefined;
  if (sighting && sighting.ids.length === count)
    return { ...sighting, shortcut: count === 1 ? `${ENGINE}=held ${token}` : undefined };
  // A frame without scripts sends no events, and a context that a spec has opened lacks the engine.
  return locator.evaluateAll(
    (elements, { key, id }) => (Reflect.get(window, Symbol.for(key)) as PageAgent).identify(elements, id),
    { key: AGENT_KEY, id: approached },
  );
}

/** The locator's way into its frame, and then the shortcut. */
export function byShortcut(locator: Locator, shortcut: string): Locator {
  return [
    ...locator.slice(0, locator.findLastIndex(({ by }) => by === 'frame') + 1),
    { by: 'selector', css: shortcut },
  ];
}

/** Whether an action by a shortcut ended before any input, because the page had changed. */
export function wasLetGo(error: unknown): boolean {
  return messageOf(error).split('\n', 1).join().includes(LET_GO);
}
