/** Why a piece of the page's code is running: which step led to it, and by way of what. */
export interface Cause {
  step: number;
  /** The kinds of task between the step and here. A kind that keeps coming back is a loop. */
  trail: readonly string[];
  /** The element whose hovering led to it. */
  hovered?: Element;
}

export interface Task {
  cause: Cause;
  /** That of the code that started it. */
  parent: Cause;
  /** Until when the step waits for it. */
  waitUntil: number;
  /** When it should have ended. */
  due: number;
}

interface TaskKind {
  /** What it goes by, each with how often it may follow from its like before it counts as a loop. */
  names: Record<string, number>;
  /** How long a step waits for it; 0 for not at all. */
  patience: number;
  dueIn?: number;
}

const BACKGROUND: Cause = { step: -1, trail: [] };
// Enough for any chain of awaits, so that a cause lasts as long as the task that it began in.
const MICROTASKS_PER_TASK = 60;

export const now = performance.now.bind(performance);
const nextMicrotask = queueMicrotask.bind(window);

export const tasks = new Set<Task>();
/** The cause of the events that a request, socket or worker sends. */
export const sources = new WeakMap<EventTarget, Cause>();

let step = 0;
let running: Cause | undefined;
let lastPosted = BACKGROUND;
let onTaskEnd: (() => void) | undefined;

export function nextStep(): void {
  step++;
}

/** The cause of what the step does itself. */
export function stepCause(): Cause {
  return { step, trail: [] };
}

export function isForeground(cause: Cause): boolean {
  return cause.step === step;
}

export function currentCause(): Cause {
  if (running) return running;
  const { event } = window;
  const target = event?.target;
  const known = target && sources.get(target);
  if (known) return known;
  if (target instanceof MessagePort) return lastPosted;
  if (target instanceof EventSource || target instanceof WebSocket) return BACKGROUND;
  const hovering = target instanceof Element && /^(mouse|pointer)(over|enter|move)$/.test(event?.type ?? '');
  return { ...stepCause(), hovered: hovering ? target : undefined };
}

/** Frameworks schedule their rendering by posting to a port, which hands the cause on. */
export function notePost(): void {
  lastPosted = currentCause();
}

export function startTask({ names, patience, dueIn = 0 }: TaskKind): Task {
  const parent = currentCause();
  const timesSeen = (name: string) => parent.trail.filter((earlier) => earlier === name).length;
  const loops = Object.entries(names).some(([name, repeats]) => timesSeen(name) >= repeats);
  const trail = [...parent.trail, ...Object.keys(names)];
  const cause = isForeground(parent) && !loops ? { ...parent, trail } : BACKGROUND;
  const task = { cause, parent, waitUntil: now() + patience, due: now() + dueIn };
  tasks.add(task);
  return task;
}

export function endTask(task: Task | undefined): void {
  if (task && tasks.delete(task) && isForeground(task.cause)) onTaskEnd?.();
}

export function whenTaskEnds(listener: () => void): void {
  onTaskEnd = listener;
}

/** Puts the code that runs next down to a cause, or to none of the step's when it is left out. */
export function enter(cause = BACKGROUND): void {
  running = cause;
  let left = MICROTASKS_PER_TASK;
  const leave = () => {
    if (running !== cause) return;
    if (left-- > 0) nextMicrotask(leave);
    else running = undefined;
  };
  nextMicrotask(leave);
}
