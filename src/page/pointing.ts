import { WIDGET_TAG } from '../flow/gesture.ts';

// These also take elements of other frames, for which `instanceof` does not hold.

export const isPickable = (element: Element) => element.localName !== WIDGET_TAG && element.checkVisibility();

/** The element of the app at a point of one document, also in open shadow roots. An icon stands for what holds it. */
export function elementAt(scope: Document | ShadowRoot, x: number, y: number): Element | undefined {
  const hit = scope.elementsFromPoint(x, y).find((element) => isPickable(element) && element.getRootNode() === scope);
  return (hit?.shadowRoot && elementAt(hit.shadowRoot, x, y)) || (hit?.closest('svg')?.parentElement ?? hit);
}

/** A point of a document, as the frame that lies there counts it. */
export function pointInFrame(frame: Element, x: number, y: number): { x: number; y: number } {
  const box = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return {
    x: x - box.x - frame.clientLeft - Number.parseFloat(paddingLeft),
    y: y - box.y - frame.clientTop - Number.parseFloat(paddingTop),
  };
}
