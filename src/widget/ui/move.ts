import { setLook } from '../actions.ts';
import { theShell } from '../shell.ts';
import { state } from '../state.ts';

type Corner = typeof state.corner;

const DRAG_DISTANCE = 5;
const GLIDE = { duration: 320, easing: 'cubic-bezier(.2, 1.1, .4, 1)' };

let wasDragged = false;

const dock = () => theShell().root.querySelector('.dock') as HTMLElement;

/** The click that ends a drag is not meant as one. */
export function unlessDragged(work: () => void): void {
  if (!wasDragged) work();
  wasDragged = false;
}

function settleIn(corner: Corner): void {
  const from = dock().getBoundingClientRect();
  dock().removeAttribute('style');
  setLook({ corner });
  const to = dock().getBoundingClientRect();
  if (matchMedia('(prefers-reduced-motion)').matches) return;
  dock().animate({ translate: [`${from.x - to.x}px ${from.y - to.y}px`, '0 0'] }, GLIDE);
}

/** Follows the pointer, and then glides to the nearest corner. */
export function startDrag(down: PointerEvent): void {
  const handle = down.currentTarget as HTMLElement;
  const control = (down.target as Element).closest('button');
  wasDragged = false;
  if (down.button !== 0 || (control && control !== handle)) return;
  const { root } = theShell();
  const dragging = new AbortController();
  const on = (type: string, listener: (event: PointerEvent) => void) =>
    root.addEventListener(type, listener as EventListener, { signal: dragging.signal });
  handle.setPointerCapture(down.pointerId);
  on('pointermove', ({ clientX, clientY }) => {
    const [x, y] = [clientX - down.clientX, clientY - down.clientY];
    wasDragged ||= Math.hypot(x, y) > DRAG_DISTANCE;
    if (wasDragged) dock().style.translate = `${x}px ${y}px`;
  });
  const drop = () => {
    dragging.abort();
    if (!wasDragged) return;
    const { x, y, width, height } = dock().getBoundingClientRect();
    settleIn(
      `${y + height / 2 < innerHeight / 2 ? 'top' : 'bottom'}-${x + width / 2 < innerWidth / 2 ? 'left' : 'right'}`,
    );
  };
  on('pointerup', drop);
  on('pointercancel', drop);
}

export function moveByKey(event: KeyboardEvent): void {
  const [row, column] = state.corner.split('-');
  const corner = {
    ArrowUp: `top-${column}`,
    ArrowDown: `bottom-${column}`,
    ArrowLeft: `${row}-left`,
    ArrowRight: `${row}-right`,
  }[event.key];
  wasDragged = false;
  if (!corner) return;
  event.preventDefault();
  settleIn(corner as Corner);
}
