const POINTER = 'down up move over out cancel'.split(' ').flatMap((name) => [`pointer${name}`, `mouse${name}`]);
const OTHERS =
  `click dblclick auxclick contextmenu wheel touchstart touchmove touchend keydown keyup keypress beforeinput
  input focus blur focusin focusout copy cut paste compositionstart compositionupdate compositionend`.split(/\s+/);

/**
 * Keeps the widget's events from the page, even from listeners that capture on the window or the document. Each is
 * stopped as it sets out, and a copy that cannot leave the shadow root is sent to its target.
 */
export function shield(host: HTMLElement, root: ShadowRoot): void {
  const stop = (event: Event) => {
    const path = event.composedPath();
    const isOurs = path.includes(host);
    // A focus trap would take the focus back.
    if (!isOurs && !(event instanceof FocusEvent && event.relatedTarget === host)) return;
    event.stopImmediatePropagation();
    const target = isOurs && (path[0] === host ? hiddenTarget(root, event) : path[0]);
    if (target && !target.dispatchEvent(copyOf(event))) event.preventDefault();
  };
  for (const type of [...POINTER, ...OTHERS]) addEventListener(type, stop, true);
  // What arises inside the root and is not stopped above, such as the end of an animation, does not bubble out.
  for (const type of ['dragstart', 'drop', 'selectstart'])
    root.addEventListener(type, (event) => event.stopPropagation());
}

/** From outside, a closed root does not say which of its elements an event is for. */
function hiddenTarget(root: ShadowRoot, event: Event): Element | null {
  const isPointed = event instanceof MouseEvent && !(event.type === 'click' && event.detail === 0);
  const found = isPointed ? root.elementFromPoint(event.clientX, event.clientY) : root.activeElement;
  return root.contains(found) ? found : root.firstElementChild;
}

/** A plain event, so that the browser does not act on a click twice. */
function copyOf(event: Event): Event {
  const copy = new Event(event.type, { bubbles: event.bubbles, cancelable: event.cancelable });
  for (const name in event) {
    if (name in copy) continue;
    const value = Reflect.get(event, name);
    Reflect.set(copy, name, typeof value === 'function' ? value.bind(event) : value);
  }
  return copy;
}
