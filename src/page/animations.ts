import { enter, stepCause } from './cause.ts';
import { markTicking, watchedRoots } from './mutations.ts';

const LONGEST = 1000;
// Past this, one animation keeps starting the next, as a ticker's do.
const MOST_SKIPPED = 10_000;
const COSMETIC = /color|shadow|background|border|outline|fill|stroke|filter|decoration/;

let earlier = new Set<Animation>();
let skippedSince = 0;

function allAnimations(): Animation[] {
  return watchedRoots().flatMap((root) => root.getAnimations());
}

export function setAnimationsAside(): void {
  earlier = new Set(allAnimations());
  skippedSince = 0;
}

/** Those that have begun since they were last set aside, and will end. */
function newAnimations(): Animation[] {
  return allAnimations().filter((animation) => !earlier.has(animation) && isEnding(animation));
}

function isEnding(animation: Animation): boolean {
  return animation.playState === 'running' && Number.isFinite(timeLeft(animation));
}

function endOf({ effect }: Animation): number {
  return Number(effect?.getComputedTiming().endTime);
}

function timeLeft(animation: Animation): number {
  const { currentTime, playbackRate } = animation;
  return ((playbackRate < 0 ? 0 : endOf(animation)) - Number(currentTime)) / playbackRate;
}

/** Colour fades, ripples and spinners change nothing that a step could depend on. */
function movesContent(animation: Animation): boolean {
  if (animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty)) return false;
  const { effect } = animation;
  if (!(effect instanceof KeyframeEffect) || !effect.target || endOf(animation) > LONGEST) return false;
  if (effect.pseudoElement) return effect.pseudoElement.startsWith('::view-transition');
  return holdsText(effect.target) || isBackdrop(effect.target);
}

function holdsText(element: Element): boolean {
  const slots = element.getRootNode() instanceof ShadowRoot ? [element, ...element.querySelectorAll('slot')] : [];
  const slotted = slots.flatMap((slot) =>
    slot instanceof HTMLSlotElement ? slot.assignedNodes({ flatten: true }) : [],
  );
  return [element, element.shadowRoot, ...slotted].some((node) => node?.textContent?.trim());
}

function isBackdrop(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width * height >= 0.9 * innerWidth * innerHeight;
}

function targetsOf(animations: Animation[]): Element[] {
  return animations.flatMap(({ effect }) => (effect instanceof KeyframeEffect && effect.target) || []);
}

/** The elements that will look different with no change to the DOM. */
export function animatedElements(): Element[] {
  return targetsOf(allAnimations().filter(isEnding));
}

export function isContentMoving(): boolean {
  const moving = newAnimations().filter(movesContent);
  if (skippedSince < MOST_SKIPPED) return moving.length > 0;
  // Where a ticker stands now is no result of the step.
  for (const target of targetsOf(moving)) [target, ...target.querySelectorAll('*')].forEach(markTicking);
  return false;
}

/** Skips to where the next one ends. All go forward together, the long ones too, as if that time had passed. */
export function skipToNextEnd(): void {
  const playing = newAnimations();
  const skipped = playing.reduce((least, animation) => Math.min(least, timeLeft(animation)), LONGEST);
  skippedSince += skipped;
  // Code that awaits `finished` runs right after this, and what it starts is the step's work.
  enter(stepCause());
  for (const animation of playing)
    animation.currentTime = Number(animation.currentTime) + skipped * animation.playbackRate;
}
