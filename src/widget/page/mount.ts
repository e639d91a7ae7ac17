import { STEP_ASIDE } from '../../flow/gesture.ts';
import { theShell } from '../shell.ts';

const LONGEST_ASIDE = 10_000;

/** A modal dialog makes all that is outside it inert, the top layer included, so the widget has to be inside it. */
function topModal(): Element | undefined {
  const open = [...document.querySelectorAll('dialog:modal')];
  for (let node = document.activeElement; node; node = node.shadowRoot?.activeElement ?? null) {
    const around = node.closest('dialog:modal');
    if (around) open.push(around);
  }
  return open.at(-1);
}

/** Puts the widget on the page, and keeps it there and on top of everything. */
export function mount(layer: HTMLElement): void {
  const { host } = theShell();
  const place = () => {
    const parent = topModal() ?? document.documentElement;
    if (host.parentNode !== parent) parent.append(host);
    layer.togglePopover(true);
  };
  place();
  new MutationObserver((records) => {
    if (!host.isConnected || records.some(({ type }) => type === 'attributes')) place();
  }).observe(document, { subtree: true, childList: true, attributeFilter: ['open'] });
  // A dialog in a shadow root is out of the observer's sight, but takes the focus as it opens and gives it back.
  addEventListener('focusin', place, true);

  host.addEventListener(STEP_ASIDE, () => {
    layer.inert = true;
    const comeBack = () => {
      layer.inert = false;
    };
    const signal = AbortSignal.timeout(LONGEST_ASIDE);
    signal.addEventListener('abort', comeBack);
    // A click in a frame shows here only as the window's loss of focus.
    addEventListener('click', comeBack, { capture: true, once: true, signal });
    addEventListener('blur', comeBack, { once: true, signal });
  });
}
