import { render } from 'preact';
import { setOpen } from './actions.ts';
import { connect } from './messages.ts';
import { mount } from './page/mount.ts';
import { afterDraw, host } from './plugins/host.ts';
import { theShell } from './shell.ts';
import { onChange, state } from './state.ts';
import { BASE } from './styles/base.ts';
import { CONTENT } from './styles/content.ts';
import { FRAME } from './styles/frame.ts';
import { Widget } from './ui/widget.tsx';

const { root } = theShell();
// A constructed sheet passes any Content Security Policy.
const sheet = new CSSStyleSheet();
sheet.replaceSync(BASE + FRAME + CONTENT);
root.adoptedStyleSheets = [sheet];

let isDrawing = false;
let isStale = false;

/** A plugin's callback may change the state while it is being drawn. That gets one more pass, so it cannot loop. */
function draw(): void {
  isStale = isDrawing;
  if (isDrawing) return;
  isDrawing = true;
  try {
    for (let pass = 0; pass === 0 || (isStale && pass < 2); pass++) {
      render(<Widget />, root);
      afterDraw();
    }
  } finally {
    isDrawing = false;
  }
}

onChange(draw);
draw();
mount(root.firstElementChild as HTMLElement);
Reflect.set(window, '__HOVER_WIDGET__', host);
connect();

addEventListener(
  'keydown',
  (event) => {
    if (!event.altKey || !event.shiftKey || event.code !== 'KeyH') return;
    event.preventDefault();
    event.stopImmediatePropagation();
    setOpen(!state.isOpen);
  },
  true,
);
