import { AGENT_KEY, type PageAgent } from '../../../src/flow/page-node.ts';
import { Dice } from '../dice.ts';
import { type Kind, LOSSES, type Order } from '../types.ts';
import { captionsOf } from './captions.ts';
import { all, type Change, CONTROLS, isShown, labelsOf, type Subject } from './dom.ts';
import { trackListeners } from './handlers.ts';
import { move, reorder, wrap } from './layout.ts';
import { remove, swap } from './lose.ts';
import { reRole } from './re-role.ts';
import { rename } from './rename.ts';

const CHANGES: Record<Kind, Change> = { rename, 're-role': reRole, move, wrap, reorder, remove, swap };

let subject: Subject | undefined;
let mutations: MutationRecord[] = [];

function elementOf(id: number): HTMLElement | undefined {
  const agent: PageAgent = Reflect.get(window, Symbol.for(AGENT_KEY));
  return all('*').find((element) => agent.idOf(element) === id);
}

function twinsOf(control: HTMLElement, rows: string): HTMLElement[] {
  const row = control.closest(rows);
  const likeness = (element: HTMLElement) => `${element.className} ${captionsOf(element)[0]?.text}`;
  const others = row?.parentElement ? all(rows, row.parentElement).filter((other) => !row.contains(other)) : [];
  const twins = others.flatMap(
    (other) => all(control.localName, other).find((twin) => likeness(twin) === likeness(control)) ?? [],
  );
  return [...new Set(twins)];
}

function apply({ kinds, handle, conventions, rolls, ...ids }: Order): string | undefined {
  const [control, target] = [elementOf(ids.control), elementOf(ids.target)];
  if (!control || !target) throw new Error('The app has drawn the control anew since it was recorded.');
  const twins = twinsOf(control, conventions.rows);
  const changing = { control, target, twins, handle, conventions, dice: new Dice(rolls) };
  subject = changing;

  const observer = new MutationObserver(() => {});
  observer.observe(document, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
  const done = kinds.map((kind) => CHANGES[kind](changing));
  mutations = observer.takeRecords();
  observer.disconnect();

  const isLost = LOSSES.some((kind) => kinds.includes(kind));
  const isUsable = [changing.control, ...labelsOf(changing.control)].some(isShown);
  if (done.every(Boolean) && (isLost || isUsable)) return done.join('; ');
  undo();
  return undefined;
}

function undo(): void {
  for (const { type, target, addedNodes, removedNodes, nextSibling, attributeName, oldValue } of mutations.reverse()) {
    if (type === 'characterData') target.nodeValue = oldValue;
    else if (attributeName && target instanceof Element) {
      if (oldValue === null) target.removeAttribute(attributeName);
      else target.setAttribute(attributeName, oldValue);
    }
    for (const node of addedNodes) node.parentNode?.removeChild(node);
    for (const node of removedNodes) target.insertBefore(node, nextSibling);
  }
  mutations = [];
  subject = undefined;
}

function isControl([found, another]: Element[]): boolean {
  if (!subject?.control.isConnected || !found || another) return false;
  const { control, target } = subject;
  const inner = found.closest(CONTROLS);
  // A click on a menu's trigger that only wraps a button lands on that button anyway.
  const isAllOf = (holder: Element) =>
    inner?.matches('button') && all(CONTROLS, holder).length === 1 && inner.textContent === holder.textContent;
  const isWithin = (holder: Element) =>
    holder.contains(found) && (inner === holder || !holder.contains(inner) || isAllOf(holder));
  return found === target || [control, ...labelsOf(control)].some(isWithin);
}

trackListeners();
// Moving the focused element would close the menu or dialog that it is in.
for (const type of ['blur', 'focusout'])
  addEventListener(type, (event) => subject && event.stopImmediatePropagation(), true);
globalThis.healBench = { apply, isControl, undo };
