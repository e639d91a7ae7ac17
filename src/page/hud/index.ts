import { HUD_DRAW, HUD_TAG, type HudView } from '../../flow/hud-view.ts';
import { STYLE } from './style.ts';

// This runs in a JavaScript world of its own: the page cannot call it, and nothing that it does counts as the page's work.

const host = document.createElement(HUD_TAG);
host.ariaHidden = 'true';
// Styles set through the object model pass any Content Security Policy.
host.style.cssText = 'all: initial !important; display: contents !important';
const root = host.attachShadow({ mode: 'closed' });
const sheet = new CSSStyleSheet();
sheet.replaceSync(STYLE);
root.adoptedStyleSheets = [sheet];

const thoughts = element('thoughts');
const panel = element('panel');
const stack = element('stack', thoughts, panel);
stack.popover = 'manual';
stack.inert = true;
root.append(stack);

const bubbles = new Map<number, HTMLElement>();
let drawnRows = '';

function element(className: string, ...children: (Node | string | undefined)[]): HTMLElement {
  const made = Object.assign(document.createElement('div'), { className });
  made.append(...children.filter((child) => child !== undefined));
  return made;
}

function textIn(className: string, text: string | undefined): HTMLElement | undefined {
  return text ? element(className, text) : undefined;
}

function stateRow({ owner, action, badge, badgeColor, groupState }: HudView['states'][number]): HTMLElement {
  const label = element('label', element('owner', owner), textIn('text', action));
  const row = element('row', element('dot'), label, textIn('group', groupState), textIn('badge', badge));
  // Assigning to `color` lets through nothing but a colour.
  row.style.color = badgeColor ?? '';
  return row;
}

function drawPanel({ activity, states }: HudView): void {
  const rows = JSON.stringify([activity, states]);
  if (rows === drawnRows) return;
  drawnRows = rows;
  const agent = element('label', element('owner', 'Agent'), textIn('text', activity));
  panel.replaceChildren(...states.map(stateRow), ...(activity ? [element('row agent', element('dot'), agent)] : []));
}

function drawThoughts(view: HudView): void {
  for (const [id, bubble] of bubbles) {
    if (view.thoughts.some((thought) => thought.id === id)) continue;
    bubble.remove();
    bubbles.delete(id);
  }
  for (const { id, owner, text } of view.thoughts) {
    if (bubbles.has(id)) continue;
    bubbles.set(id, thoughts.appendChild(element('thought', element('owner', owner), element('words', text))));
  }
}

function draw(view: HudView): void {
  drawPanel(view);
  drawThoughts(view);
  stack.classList.toggle('hidden', view.hidden);
  if (!panel.hasChildNodes() && !thoughts.hasChildNodes()) host.remove();
  else if (!host.isConnected) document.documentElement?.append(host);
  if (host.isConnected) stack.togglePopover(true);
}

/** The top layer is in order of opening, so opening again goes above what the page has opened since. */
function stayOnTop(event: Event): void {
  const isRaised = (target: EventTarget) => target instanceof Element && target.matches(':modal, :popover-open');
  if (!event.composedPath().some(isRaised)) return;
  // A popover cannot open while another does, which is when that one takes the focus.
  setTimeout(() => {
    if (!host.isConnected) return;
    stack.togglePopover(false);
    stack.togglePopover(true);
  });
}

// A modal dialog takes the focus, and that event also comes out of a shadow root.
for (const type of ['focusin', 'toggle']) addEventListener(type, stayOnTop, true);
Reflect.set(globalThis, HUD_DRAW, draw);
