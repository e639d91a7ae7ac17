import { gate, hold, isPicker, listen, numberOf, report, textFieldOf } from './channel.ts';
import { lendFocus, returnFocus } from './focus.ts';

const DOUBLE_CLICK_WAIT = 250;
const DRAG_DISTANCE = 8;

/** The person's press, until they let go. The driver's click for an earlier step may fall in between. */
let held: { target: Element; event: PointerEvent; clicks: number } | undefined;
let isDriverPressing = false;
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
  const movesCaret = field?.matches(':focus') && gate.waiting === 0 && !field.matches('[aria-expanded=false]');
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

function release(event: PointerEvent, onto: Element): void {
  if (!held) return;
  const { target, event: down, clicks } = held;
  held = undefined;
  const moved = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_DISTANCE;
  const field = textFieldOf(target) ?? (isPicker(target) ? target : undefined);
  const { x, y } = (field ?? target).getBoundingClientRect();
  const where = { element: numberOf(field ?? target), x: down.clientX - x, y: down.clientY - y };
  const to = moved ? { x: event.clientX - x, y: event.clientY - y } : undefined;
  if (field) report({ kind: 'field', ...where, clicks, to });
  else if (moved && onto !== target && isDraggable(target))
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

function awaitSecondClick(target: Element, send: () => void): void {
  gate.flush?.();
  const flush = () => {
    if (gate.flush !== flush) return;
    single = gate.flush = undefined;
    send();
  };
  single = target;
  gate.flush = flush;
  // Not a timer, which the step before would count as its own work and wait for.
  AbortSignal.timeout(DOUBLE_CLICK_WAIT).addEventListener('abort', flush);
}

export function watchPointer(): void {
  listen(['pointerdown'], (event, target) => {
    const isDrivers = isDriversPress(event);
    isDriverPressing ||= isDrivers;
    if (isDrivers) returnFocus();
    else if (single !== target) gate.flush?.();
    isHolding = !isDrivers && !needsNoStep(event, target);
    if (!isDrivers) held = isHolding ? { target, event, clicks: 1 } : undefined;
    // Cancelling it would cancel `mousedown` too, and it is that which keeps the focus from moving.
    if (isHolding) event.stopImmediatePropagation();
  });
  listen(['pointerup'], (event, target) => {
    isHolding = !!held && (!isDriverPressing || (isHolding && held.target === target));
    if (!isHolding) isDriverPressing = false;
    else {
      hold(event);
      release(event, target);
    }
  });
  // A native drag ends without `pointerup`.
  listen(['pointercancel'], () => {
    isDriverPressing = false;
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
