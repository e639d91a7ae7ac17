import { noteAnnouncement } from './announcements.ts';
import { currentCause, isForeground } from './cause.ts';
import { isDecoration, notePageChange, notePainting } from './painting.ts';

/** What has happened to the DOM. Each part is reset by the one who reads it. */
export const changes = {
  /** The step changed or scrolled the page since this was last cleared. */
  byStep: false,
  sinceRead: false,
  /** Elements with a change in or below them since the last read. */
  dirty: new WeakSet<Node>(),
  /** Elements whose own change may restyle all that they hold. */
  restyled: new WeakSet<Node>(),
};

const MAX_ANNOUNCING = 100;
const EDITS_OF_A_CLOCK = 2;
const backgroundEdits = new WeakMap<Node, number>();
/** For an element that hovering brought or changed: what was hovered. */
export const hoverEffects = new WeakMap<Node, Element>();

export function parentOf(node: Node): Element | null {
  const parent = (node instanceof Element && node.assignedSlot) || node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

export function* selfAndAncestors(element: Element): Generator<Element> {
  for (let current: Element | null = element; current; current = parentOf(current)) yield current;
}

export function markDirty(node: Node): void {
  let current: Node | null = node instanceof ShadowRoot ? node.host : node;
  for (; current && !changes.dirty.has(current); current = parentOf(current)) changes.dirty.add(current);
}

export function markTicking(element: Element): void {
  backgroundEdits.set(element, EDITS_OF_A_CLOCK);
  markDirty(element);
}

export function isTicking(element: Element): boolean {
  return (backgroundEdits.get(element) ?? 0) >= EDITS_OF_A_CLOCK && element.childElementCount === 0;
}

function note(records: MutationRecord[]): void {
  const cause = currentCause();
  const foreground = isForeground(cause);
  // The texts that are swapped for a screenshot are neither clocks nor messages.
  const isSwap = Symbol.for('hover-support.restore') in window;
  for (const { type, target, addedNodes } of records) {
    markDirty(target);
    if (type === 'attributes') changes.restyled.add(target);
    else if (document.head?.contains(target)) changes.restyled.add(document.documentElement);

    const edited = type === 'characterData' ? target.parentNode : type === 'childList' && target;
    if (edited && !isSwap) backgroundEdits.set(edited, foreground ? 0 : (backgroundEdits.get(edited) ?? 0) + 1);

    for (const node of type === 'attributes' ? [target] : addedNodes)
      if (cause.hovered) hoverEffects.set(node, cause.hovered);
      else hoverEffects.delete(node);
  }
  if (document.readyState !== 'loading' && !isSwap) records.slice(-MAX_ANNOUNCING).forEach(noteAnnouncement);
  const canvas = records[0]?.target;
  if (records.every(({ target }) => target === canvas) && isDecoration(canvas)) notePainting(canvas);
  else {
    notePageChange();
    changes.sinceRead = true;
    changes.byStep ||= foreground;
  }
}

/** Those that have been read, which the document's own queries do not reach into. */
const shadowRoots = new Set<ShadowRoot>();

export function watchedRoots(): (Document | ShadowRoot)[] {
  for (const root of shadowRoots) if (!root.isConnected) shadowRoots.delete(root);
  return [document, ...shadowRoots];
}

const observer = new MutationObserver(note);

/** Watches the document or a shadow root. Watching one twice does no harm. */
export function watch(root: Document | ShadowRoot): void {
  if (root instanceof ShadowRoot) shadowRoots.add(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}
