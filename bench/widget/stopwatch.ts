import { setTimeout as delay } from 'node:timers/promises';

const PATIENCE = 180_000;
/** A person's own pace, in which the widget's animations end. */
const PAUSE = 300;

/** Runs in the page. It sets no timer, which a step would count as its own work and wait for. */
function whenDrawn(root, [selector, text]) {
  return new Promise((drawn) => {
    const look = () => {
      const shown = root.querySelector(selector);
      if (!shown?.checkVisibility() || !shown.textContent.includes(text)) return;
      observer.disconnect();
      requestAnimationFrame(() => AbortSignal.timeout(0).addEventListener('abort', () => drawn(true)));
    };
    const observer = new MutationObserver(look);
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    look();
  });
}

/** Times a person's input until the widget shows an element, given by a selector and some of its text. */
export function stopwatch(person, time) {
  async function until(selector, text = '') {
    const late = delay(PATIENCE, 'late', { ref: false });
    // The page may be replaced meanwhile.
    for (let shown = false; shown !== true; await delay(shown ? 0 : 10)) {
      shown = await Promise.race([person.page() && person.inWidget(whenDrawn, [selector, text]), late]);
      if (shown === 'late') throw new Error(`${selector} did not show:\n${await person.widgetText()}`);
    }
    return 'shown';
  }
  const next = (label, ...shown) => time(label, /shown/, () => until(...shown));
  async function input(label, act, ...shown) {
    await delay(PAUSE);
    await time(label, /shown/, () => act().then(() => until(...shown)));
  }
  async function clickAt(label, find, shown) {
    await delay(PAUSE);
    const spot = await find();
    await input(label, () => person.page().mouse.click(...spot), ...shown);
  }
  return {
    until,
    next,
    input,
    click: (label, target, ...shown) => clickAt(label, () => person.spot(target), shown),
    press: (label, name, ...shown) => clickAt(label, () => person.button(name), shown),
  };
}
