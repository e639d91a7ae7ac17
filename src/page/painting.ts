import { type Cause, currentCause, isForeground, type Task } from './cause.ts';

const PAINTING_FRAMES = 3;
const TALLEST_BAR = 20;

/** The canvas that the code of a cause has drawn on, or the page if it has changed anything else. */
const effects = new WeakMap<Cause, unknown>();
let stepWithResult: number | undefined;

export function notePainting(canvas: unknown): void {
  const cause = currentCause();
  effects.set(cause, (effects.get(cause) ?? canvas) === canvas ? canvas : document);
}

export function notePageChange(): void {
  const cause = currentCause();
  effects.set(cause, document);
  // What shows at once may only say that loading has begun.
  if (isForeground(cause) && cause.trail.length > 0) stepWithResult = cause.step;
}

/** A loading bar at the window's edge, or confetti. Any other canvas is content, and a result may follow its drawing. */
export function isDecoration(canvas: unknown): canvas is HTMLCanvasElement {
  if (!(canvas instanceof HTMLCanvasElement)) return false;
  const { position, pointerEvents } = getComputedStyle(canvas);
  return position === 'fixed' && (pointerEvents === 'none' || canvas.offsetHeight <= TALLEST_BAR);
}

/** Whether it is one of a run of frames that only draw a decoration, after other work has changed the page or as it fades. */
export function onlyDecorates({ cause, parent }: Task): boolean {
  const isRun = cause.trail.slice(-PAINTING_FRAMES).join('') === 'frame'.repeat(PAINTING_FRAMES);
  const canvas = effects.get(parent);
  if (!isRun || !isDecoration(canvas)) return false;
  return stepWithResult === cause.step || Number(canvas.style.opacity || 1) < 1;
}
