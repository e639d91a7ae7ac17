import { matches } from './matches.ts';

const LIVE_REGION = '[role=status], [role=alert], [aria-live=polite], [aria-live=assertive]';
const LONGEST = 300;
const KEPT = 20;

let announced: string[] = [];
const lastWords = new WeakMap<Element, string>();

/** Keeps what a change put in a live region, which may be gone again before the page is next read. */
export function noteAnnouncement({ type, target, addedNodes }: MutationRecord): void {
  if (type === 'attributes') return;
  const region = (target instanceof Element ? target : target.parentElement)?.closest(LIVE_REGION);
  const added = [...addedNodes].filter((node) => node instanceof HTMLElement);
  const messages = region
    ? [region.children.length > 1 && added[0] ? added[0] : region]
    : added.flatMap((node) => (matches(node, LIVE_REGION) ? node : (node.querySelector(LIVE_REGION) ?? [])));
  for (const message of messages) {
    if (!(message instanceof HTMLElement) || message.textContent.length > LONGEST) continue;
    // biome-ignore lint/performance/useDomNodeTextContent: textContent has the hidden text too
    const text = message.checkVisibility({ visibilityProperty: true }) ? message.innerText.trim() : '';
    // A clock or a percentage says nothing new.
    const words = text.replace(/\d+/g, '');
    if (words && words !== lastWords.get(message)) announced = [...announced.slice(1 - KEPT), text];
    lastWords.set(message, words);
  }
}

export function takeAnnouncements(): string[] {
  return announced.splice(0);
}
