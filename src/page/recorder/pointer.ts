import { gate, hold, isPicker, listen, numberOf, pause, report, textFieldOf } from './channel.ts';
import { confirmComposition, lendFocus, returnFocus } from './focus.ts';
import { isComposingLate } from './text.ts';

const DOUBLE_CLICK_WAIT = 250;
/** A field shows its caret meanwhile and a key ends the wait, so it can be longer. */
const FIELD_CLICK_WAIT = 500;
const DRAG_DISTANCE = 8;
const LONGEST_PRESS = 1000;

/** The person's press, until they let go. The driver's click for an earlier step may fall in between. */
let held: { target: Element; event: PointerEvent; clicks: number; ending: PromiseWithResolvers<void> } | undefined;
/** What the driver is pressing. */
let driven: Element | undefined;
/** The mouse events that follow a pointer event go the way that it went. */
let isHolding = false;
let single: Element | undefined;

function isDriversPress(event: PointerEvent): boolean {
  const { pass } = gate;
  if (!pass || !('presses' in pass)) return false;
  const aimedAt = pass.on instanceof Element ? (pass.on.closest('button, a, label') ?? pass.on) : undefined;
  if (aimedAt && !event.composedPath().includes(aimedAt)) return false;
  if (--pass.presses === 0) gate.pass = undefined;
  return true;
}

function needsNoStep(event: PointerEvent, target: Element): boolean {
  const onScrollbar =
    target.clientWidth > 0 &&
    ((target.scrollHeight > target.clientHeight && event.offsetX >= target.clientWidth) ||
      (target.scrollWidth > target.clientWidth && event.offsetY >= target.clientHeight));
  const field = textFieldOf(target);
  const movesCaret =
    field?.matches(':focus') && gate.waiting === 0 && !gate.flush && !field.matches('[aria-expanded=false]');
  // An open picker would take the keys that are still waiting. A slider has to follow the pointer.
  const picks = isPicker(target) && (gate.waiting === 0 || target.matches('[type=range], option'));
  return onScrollbar || !!movesCaret || picks || (event.button !== 0 && event.button !== 2);
}

function isDraggable(element: Element): boolean {
  if (element.closest('[draggable=true], [aria-roledescription], [role=slider]')) return true;
  const { cursor, touchAction } = getComputedStyle(element);
  return /grab|move/.test(cursor) || touchAction === 'none';
}

/** Inline handlers, and those that React and Vue keep on an element. */
function hearsDoubleClicks(target: Element): boolean {
  const control = target.closest('button, a, input') ?? target;
  const kept = Object.entries(control).flatMap(([key, value]) => (/^__reactProps\$/.test(key) ? [value] : []));
  const vue = Object.getOwnPropertySymbols(control).map((key) => Reflect.get(control, key));
  return (
    !!Reflect.get(control, 'ondblclick') || [...kept, ...vue].some((held) => held?.onDoubleClick ?? held?.onDblclick)
  );
}

/** As Playwright counts it, from inside the border. */
function pointIn(element: Element, { clientX, clientY }: PointerEvent) {
  const { x, y } = element.getBoundingClientRect();
  return { x: clientX - x - element.clientLeft, y: clientY - y - element.clientTop };
}

/** Both share one mouse, and a click within another is lost. */
export async function untilReleased(): Promise<void> {
  if (held) await Promise.race([held.ending.promise, pause(LONGEST_PRESS)]);
}

function release(event: PointerEvent, onto: Element): void {
  if (!held) return;
  const { target, event: down, clicks, ending } = held;
  held = undefined;
  ending.resolve();
  const moved = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_DISTANCE;
  const field = textFieldOf(target) ?? (isPicker(target) ? target : undefined);
  const where = { element: numberOf(field ?? target), ...pointIn(field ?? target, down) };
  const to = moved ? pointIn(field ?? target, event) : undefined;
  if (field) {
    const send = () => report({ kind: 'field', ...where, clicks, to });
    // A double click stands for the first one too.
    if (single === target && clicks > 1) gate.flush = undefined;
    if (to || isPicker(field)) send();
    else awaitSecondClick(target, send, FIELD_CLICK_WAIT);
  } else if (moved && onto !== target && isDraggable(target))
    report({ kind: 'drag', element: where.element, onto: numberOf(onto) });
  else if (moved && !(target.closest('button, a, label') ?? target).contains(onto)) return;
  else if (down.button === 2) report({ kind: 'rightclick', ...where });
  // Two clicks on a plain button are two clicks, so only other things wait for a second.
  else if (target.closest('button, a, input') && !hearsDoubleClicks(target)) report({ kind: 'click', ...where });
  else if (single === target) {
    single = gate.flush = undefined;
    report({ kind: 'dblclick', ...where });
  } else awaitSecondClick(target, () => report({ kind: 'click', ...where }));
}

function awaitSecondClick(target: Element, send: () => void, wait = DOUBLE_CLICK_WAIT): void {
  gate.flush?.();
  const flush = () => {
    if (gate.flush !== flush) return;
    single = gate.flush = undefined;
    send();
  };
  single = target;
  gate.flush = flush;
  void pause(wait).then(flush);
}

export function watchPointer(): void {
  listen(['pointerdown'], (event, target) => {
    const isDrivers = isDriversPress(event);
    if (isDrivers) driven = target;
    if (isDrivers) returnFocus();
    else if (single !== target) gate.flush?.();
    isHolding = !isDrivers && !needsNoStep(event, target);
    if (!isDrivers) held = isHolding ? { target, event, clicks: 1, ending: Promise.withResolvers() } : undefined;
    if (isHolding && isComposingLate()) confirmComposition();
    // Cancelling it would cancel `mousedown` too, and it is that which keeps the focus from moving.
    if (isHolding) event.stopImmediatePropagation();
  });
  listen(['pointerup'], (event, target) => {
    isHolding = !!held && (!driven || (held.target === target && (isHolding || driven !== target)));
    if (!isHolding) driven = undefined;
    else {
      hold(event);
      release(event, target);
    }
  });
  // A native drag ends without `pointerup`.
  listen(['pointercancel'], () => {
    driven = undefined;
  });
  listen(['mousedown', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu', 'dragstart'], (event) => {
    const isByKeyboard = event.type === 'click' && event.detail === 0;
    if (isHolding && !isByKeyboard) hold(event);
    if (!isHolding || !held || event.type !== 'mousedown') return;
    held.clicks = Math.min(event.detail || 1, 3);
    const field = textFieldOf(held.target);
    if (field) lendFocus(field);
  });
}
