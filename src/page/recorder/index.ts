import { type PageRecorder, RECORDER_KEY } from '../../flow/gesture.ts';
import { agent, elements, gate, numberOf, report, stopping } from './channel.ts';
import { watchKeyboard } from './keyboard.ts';
import { watchPointer } from './pointer.ts';

// A click or a key is held back from the page and reported. The service reads the page, chooses a locator, and has
// Playwright do it through that locator, as for an agent. Typing goes straight through, and is reported as it happens.

const key = Symbol.for(RECORDER_KEY);

function idsOf(number: number): number[] {
  const ids: (number | undefined)[] = [];
  for (let node: Node | null | undefined = elements[number]; node?.isConnected; ) {
    ids.push(agent()?.idOf(node));
    node = node instanceof ShadowRoot ? node.host : node.parentNode;
  }
  return ids.filter((id) => id !== undefined);
}

if (!(key in window)) {
  const recorder: PageRecorder = {
    idsOf,
    elementOf: (number) => elements[number],
    letThrough: (pass) => void Object.assign(gate, { pass }),
    check: (element, is) => report({ kind: 'check', element: numberOf(element as Element), is }),
    stop() {
      stopping.abort();
      Reflect.deleteProperty(window, key);
    },
  };
  Object.defineProperty(window, key, { value: recorder, configurable: true });
  watchPointer();
  watchKeyboard();
}
