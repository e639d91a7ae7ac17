import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isPickable } from '../../page/pointing.ts';
import { finishPicking } from '../actions.ts';
import { nameOf, sourcesOf } from '../page/fix-prompt.ts';
import { boxOf, documentIn, parentOf, pickAt } from '../page/frames.ts';

const PURPOSES = {
  fix: 'Pick the element to fix',
  visible: 'Pick what must be visible',
  text: 'Pick the text to check',
  value: 'Pick the field to check',
};
const LABEL_ROOM = 30;

function stopsIn(scope: Document): Element[] {
  return [...scope.querySelectorAll('a, button, input, select, textarea, h1, h2, h3, [role], iframe')].flatMap(
    (stop) => {
      const inner = documentIn(stop);
      return inner ? stopsIn(inner) : [stop];
    },
  );
}

/** Arrows walk the tree, and Tab goes from one control or heading to the next. */
function elementAfter({ key, shiftKey }: KeyboardEvent, from: Element): Element | undefined {
  const stepIn = (all: Iterable<Element>, by: number) => {
    const list = [...all].filter(isPickable);
    return list.at((list.indexOf(from) + by) % list.length);
  };
  if (key === 'Tab') return stepIn(stopsIn(document), shiftKey ? -1 : 1);
  if (key === 'ArrowUp') return from === document.body ? from : parentOf(from);
  if (key === 'ArrowDown') return [...(documentIn(from)?.body ?? from.shadowRoot ?? from).children].find(isPickable);
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  return by ? stepIn(from.parentNode?.children ?? [], by) : undefined;
}

function scrolls(element: Element): boolean {
  const may =
    element === element.ownerDocument.scrollingElement || /auto|scroll/.test(getComputedStyle(element).overflowY);
  return may && element.scrollHeight > element.clientHeight;
}

export function Outline({ element }: { element: Element }) {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const listening = new AbortController();
    for (const type of ['scroll', 'resize'])
      addEventListener(type, () => redraw({}), { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  const { x, y, width, height } = boxOf(element);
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
    if (event.key === 'Enter') return finishPicking(element && { element });
    const next = elementAfter(event, element ?? document.body);
    next?.scrollIntoView({ block: 'nearest' });
    return setElement(next ?? element);
  };
  // The browser scrolls the page itself, but not a list that lies under the glass.
  const onWheel = ({ clientX, clientY, deltaX, deltaY }: WheelEvent) => {
    let list = pickAt(clientX, clientY)?.element;
    while (list && !scrolls(list)) list = parentOf(list);
    if (list !== document.scrollingElement) list?.scrollBy(deltaX, deltaY);
  };

  return (
    <div
      class="glass"
      role="application"
      aria-label={PURPOSES[purpose]}
      tabIndex={-1}
      ref={glass}
      onPointerMove={({ clientX, clientY }) => setElement(pickAt(clientX, clientY)?.element)}
      onClick={({ clientX, clientY }) => finishPicking(pickAt(clientX, clientY))}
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
