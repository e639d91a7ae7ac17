const LONGEST = 1000;
// Past this, one animation keeps starting the next, as a ticker's do.
const MOST_SKIPPED = 10_000;
const COSMETIC = /color|shadow|background|border|outline|fill|stroke|filter|decoration/;

let earlier = new Set<Animation>();
let skippedSince = 0;

export function setAnimationsAside(): void {
  earlier = new Set(document.getAnimations());
  skippedSince = 0;
}

/** The short animations that have begun since they were last set aside. */
function newAnimations(): Animation[] {
  return document
    .getAnimations()
    .filter((animation) => animation.playState === 'running' && !earlier.has(animation) && endOf(animation) <= LONGEST);
}

function endOf({ effect }: Animation): number {
  return Number(effect?.getComputedTiming().endTime);
}

/** Colour fades, ripples and spinners change nothing that a step could depend on. */
function movesContent(animation: Animation): boolean {
  if (animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty)) return false;
  const { effect } = animation;
  return effect instanceof KeyframeEffect && !effect.pseudoElement && !!effect.target?.textContent?.trim();
}

export function isContentMoving(): boolean {
  return skippedSince < MOST_SKIPPED && newAnimations().some(movesContent);
}

/** Skips to where the next one ends. All go forward together, so that they end in the order that they would have. */
export function skipToNextEnd(): void {
  const playing = newAnimations().filter(({ playbackRate }) => playbackRate === 1);
  if (!playing.some(movesContent)) return;
  const left = playing.map((animation) => endOf(animation) - Number(animation.currentTime));
  const skipped = left.reduce((least, time) => Math.min(least, time), LONGEST);
  skippedSince += skipped;
  for (const animation of playing) animation.currentTime = Number(animation.currentTime) + skipped;
}
