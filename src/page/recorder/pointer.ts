import { gate, hold, isPicker, listen, numberOf, report, textFieldOf } from './channel.ts';

const DOUBLE_CLICK_WAIT = 250;
const DRAG_DISTANCE = 8;

/** The person's press, until they let go. The driver's click for an earlier step may fall in between. */
let held: { target: Element; event: PointerEvent } | undefined;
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
  return onScrollbar || !!movesCaret || isPicker(target) || (event.button !== 0 && event.button !== 2);
}

function isDraggable(element: Element): boolean {
  if (element.closest('[draggable=true], [aria-roledescription], [role=slider]')) return true;
  const { cursor, touchAction } = getComputedStyle(element);
  return /grab|move/.test(cursor) || touchAction === 'none';
}

function release(event: PointerEvent, onto: Element): void {
  if (!held) return;
  const { target, event: down } = held;
  held = undefined;
  const moved = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_DISTANCE;
  const field = textFieldOf(target);
  const { x, y } = (field ?? target).getBoundingClientRect();
  const where = { element: numberOf(field ?? target), x: down.clientX - x, y: down.clientY - y };
  if (field) report({ kind: 'field', ...where });
  else if (moved && onto !== target && isDraggable(target))
    report({ kind: 'drag', element: where.element, onto: numberOf(onto) });
  else if (moved && !(target.closest('button, a, label') ?? target).contains(onto)) return;
  else if (down.button === 2) report({ kind: 'rightclick', ...where });
  // Two clicks on a button are two clicks, so only other things wait for a second.
  else if (target.closest('button, a, input')) report({ kind: 'click', ...where });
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
    isHolding = !isDrivers && !needsNoStep(event, target);
    if (!isDrivers) held = isHolding ? { target, event } : undefined;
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
  });
}
