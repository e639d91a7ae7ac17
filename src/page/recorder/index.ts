import { type PageRecorder, RECORDER_KEY } from '../../flow/gesture.ts';
import { elementAt, pointInFrame } from '../pointing.ts';
import { agent, elementOf, gate, numberOf, report, stopping } from './channel.ts';
import { focused, hasLentFocus, returnFocus, watchFocus } from './focus.ts';
import { watchKeyboard } from './keyboard.ts';
import { untilReleased, watchPointer } from './pointer.ts';
import { untilComposed, watchText } from './text.ts';
import { watchTraversals } from './traversals.ts';

// A click or a key is held back from the page and reported. The service reads the page, chooses a locator, and has
// Playwright do it through that locator, as for an agent. Typing goes straight through, and is reported as it happens.

const key = Symbol.for(RECORDER_KEY);

function idsOf(number: number): number[] {
  const ids: (number | undefined)[] = [];
  for (let node: Node | null | undefined = elementOf(number); node?.isConnected; ) {
    ids.push(agent()?.idOf(node));
    node = node instanceof ShadowRoot ? node.host : node.parentNode;
  }
  return ids.filter((id) => id !== undefined);
}

if (!(key in window)) {
  const recorder: PageRecorder = {
    idsOf,
    elementOf,
    hasLentFocus,
    focusedId: () => agent()?.idOf(focused()),
    spotAt(x, y) {
      const element = elementAt(document, x, y);
      return element && { element: numberOf(element), ...pointInFrame(element, x, y) };
    },
    async letThrough(pass) {
      if (pass) await untilComposed();
      if (pass && 'presses' in pass) await untilReleased();
      if (pass && !('presses' in pass)) returnFocus();
      Object.assign(gate, { pass }, !pass && { isEcho: false });
    },
    check: (element, is, within) => report({ kind: 'check', element: numberOf(element as Element), is, within }),
    stop() {
      returnFocus();
      stopping.abort();
      Reflect.deleteProperty(window, key);
    },
  };
  Object.defineProperty(window, key, { value: recorder, configurable: true });
  watchPointer();
  watchKeyboard();
  watchText();
  watchFocus();
  watchTraversals();
  report({ kind: 'arrive' });
}
