import { elementAt, pointInFrame } from '../../page/pointing.ts';

export interface Picked {
  element: Element;
  /** Where the pointer is in an element that is a frame of another origin, which cannot be seen into. */
  within?: { x: number; y: number };
}

export const documentIn = (element: Element) => (element as HTMLIFrameElement).contentDocument ?? undefined;

const frameAround = (node: Node) => node.ownerDocument?.defaultView?.frameElement ?? undefined;

/** The frames that an element is in, outermost first. */
export function framesAround(element: Element): Element[] {
  const frame = frameAround(element);
  return frame ? [...framesAround(frame), frame] : [];
}

/** Also out of a shadow root or a frame. */
export function parentOf(element: Element): Element | undefined {
  return element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host ?? frameAround(element);
}

export function pickAt(x: number, y: number, scope = document): Picked | undefined {
  const element = elementAt(scope, x, y);
  if (!element || !('contentWindow' in element)) return element && { element };
  const within = pointInFrame(element, x, y);
  const inner = documentIn(element);
  return (inner && pickAt(within.x, within.y, inner)) ?? { element, within };
}

/** Where an element is in the top document's viewport. */
export function boxOf(element: Element): DOMRect {
  const box = element.getBoundingClientRect();
  for (const frame of framesAround(element)) {
    const { x, y } = pointInFrame(frame, 0, 0);
    box.x -= x;
    box.y -= y;
  }
  return box;
}
