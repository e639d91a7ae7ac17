import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { finishPicking } from '../actions.ts';
import { nameOf, sourcesOf } from '../page/fix-prompt.ts';
import { theShell } from '../shell.ts';

const PURPOSES = {
  fix: 'Pick the element to fix',
  visible: 'Pick what must be visible',
  text: 'Pick the text to check',
  value: 'Pick the field to check',
};
const LABEL_ROOM = 30;

const isPickable = (element: Element) => element !== theShell().host && element.checkVisibility();

function elementAt(x: number, y: number, scope: Document | ShadowRoot = document): Element | undefined {
  const hit = scope.elementsFromPoint(x, y).find((element) => isPickable(element) && element.getRootNode() === scope);
  return (hit?.shadowRoot && elementAt(x, y, hit.shadowRoot)) || (hit?.closest('svg')?.parentElement ?? hit);
}

/** Arrows walk the tree, and Tab goes from one control or heading to the next. */
function elementAfter({ key, shiftKey }: KeyboardEvent, from: Element): Element | null | undefined {
  const stepIn = (all: Iterable<Element>, by: number) => {
    const list = [...all].filter(isPickable);
    return list.at((list.indexOf(from) + by) % list.length);
  };
  if (key === 'Tab')
    return stepIn(
      document.querySelectorAll('a, button, input, select, textarea, h1, h2, h3, [role]'),
      shiftKey ? -1 : 1,
    );
  if (key === 'ArrowUp') return from === document.body ? from : from.parentElement;
  if (key === 'ArrowDown') return [...from.children].find(isPickable);
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  return by ? stepIn(from.parentElement?.children ?? [], by) : undefined;
}

export function Outline({ element }: { element: Element }) {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const listening = new AbortController();
    for (const type of ['scroll', 'resize'])
      addEventListener(type, () => redraw({}), { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  const { x, y, width, height } = element.getBoundingClientRect();
  const side = `${y < LABEL_ROOM ? 'below' : ''} ${x > innerWidth * 0.7 ? 'leftward' : ''}`;
  return (
    <div class="outline" style={{ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` }}>
      <span class={`outline-label ${side}`} aria-live="polite">
        <b>{nameOf(element)}</b> {sourcesOf(element)[0]?.replace(/.*\//, '')}
      </span>
    </div>
  );
}

/** A sheet of glass over the page, so that pointing at an element does nothing to it. */
export function Picker({ purpose }: { purpose: keyof typeof PURPOSES }) {
  const [element, setElement] = useState<Element>();
  const glass = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => glass.current?.focus({ preventScroll: true }), []);

  const onKeyDown = (event: KeyboardEvent) => {
    event.preventDefault();
    event.stopPropagation();
    if (event.key === 'Escape') return finishPicking(undefined);
    if (event.key === 'Enter') return finishPicking(element);
    const next = elementAfter(event, element ?? document.body);
    next?.scrollIntoView({ block: 'nearest' });
    return setElement(next ?? element);
  };
  // The browser scrolls the page itself, but not a list that lies under the glass.
  const onWheel = ({ clientX, clientY, deltaX, deltaY }: WheelEvent) => {
    let list = elementAt(clientX, clientY);
    while (list && !(list.scrollHeight > list.clientHeight && /auto|scroll/.test(getComputedStyle(list).overflowY)))
      list = list.parentElement ?? undefined;
    if (list !== document.scrollingElement) list?.scrollBy(deltaX, deltaY);
  };

  return (
    <div
      class="glass"
      role="application"
      aria-label={PURPOSES[purpose]}
      tabIndex={-1}
      ref={glass}
      onPointerMove={({ clientX, clientY }) => setElement(elementAt(clientX, clientY))}
      onClick={({ clientX, clientY }) => finishPicking(elementAt(clientX, clientY))}
      onKeyDown={onKeyDown}
      onWheel={onWheel}
    >
      {element && <Outline element={element} />}
      <p class="pick-hint surface">
        {PURPOSES[purpose]}
        <span>
          <kbd>↑</kbd> parent <kbd>Enter</kbd> pick <kbd>Esc</kbd> cancel
        </span>
      </p>
    </div>
  );
}
