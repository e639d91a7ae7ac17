import { captionsOf } from './captions.ts';
import {
  all,
  ancestorsOf,
  brief,
  type Change,
  CONTROLS,
  create,
  isField,
  isMovable,
  isShown,
  lookOf,
  type Subject,
  unitOf,
} from './dom.ts';
import { renameAttribute, renameClass, respelled } from './names.ts';

/** What gives a control its meaning, so that it would be another control outside. */
const HOMES = 'form, dialog, [role=dialog], [role=menu], .red-ui-tray, .tc-drop-down';
const NO_PLACE = `${CONTROLS}, label, svg, table, tbody, tr, thead`;

function placesFor(unit: HTMLElement, { rows }: Subject['conventions']): HTMLElement[] {
  const row = unit.parentElement?.closest<HTMLElement>(rows);
  const home = row ?? unit.parentElement?.closest<HTMLElement>(HOMES) ?? document.body;
  const holders = all(CONTROLS, home).flatMap((control) => unitOf(control).parentElement ?? []);
  const places = new Set([home, ...holders, ...all('header, footer, main, nav, section, :scope > div', home)]);
  return [...places].filter(
    (place) =>
      place !== document.body &&
      home.contains(place) &&
      !unit.contains(place) &&
      !place.matches(NO_PLACE) &&
      !place.closest(CONTROLS) &&
      (place.closest(rows) ?? undefined) === (row ?? undefined) &&
      (home !== document.body || !place.closest(HOMES)) &&
      place.matches('ul, ol') === unit.matches('li') &&
      isShown(place),
  );
}

/** A checkbox without a label is understood by the text beside it, and would be another checkbox beside another text. */
function movingPartOf(control: HTMLElement): HTMLElement {
  const isBare = control.matches('[type=checkbox], [role=checkbox], [role=switch]') && captionsOf(control).length === 0;
  return (isBare && ancestorsOf(control).find((above) => /\p{L}/u.test(above.textContent))) || unitOf(control);
}

export const move: Change = ({ control, twins, conventions, dice }) => {
  const own = movingPartOf(control);
  const places = placesFor(own, conventions);
  const place = dice.pick(places);
  if (!place || !isMovable(own) || own.matches(conventions.rows)) return undefined;
  const atStart = place === own.parentElement ? !!own.previousElementSibling : dice.chance(0.5);
  if (place === own.parentElement && place.children.length === 1) return undefined;
  for (const unit of [own, ...twins.map(movingPartOf)]) {
    const restoreLook = lookOf(unit);
    const to = unit === own ? place : placesFor(unit, conventions)[places.indexOf(place)];
    to?.[atStart ? 'prepend' : 'append'](unit);
    restoreLook(unit);
  }
  return `moved to the ${atStart ? 'start' : 'end'} of ${brief(place)}`;
};

function enclose(nodes: ChildNode[], wrapper: HTMLElement): void {
  nodes[0]?.before(wrapper);
  wrapper.append(...nodes);
}

const wrapControl: Change = ({ control, twins, dice }) => {
  const classes = ['tooltip-anchor', 'control-slot'].slice(0, dice.pick([1, 2]));
  for (const element of [control, ...twins]) {
    const restoreLook = lookOf(element);
    for (const className of classes) enclose([element], create('div', className, 'display: inline-block'));
    restoreLook(element);
  }
  return `put in ${classes.length} new <div>`;
};

const wrapCaption: Change = ({ control, twins }) => {
  if (isField(control) || !control.hasChildNodes()) return undefined;
  for (const element of [control, ...twins]) enclose([...element.childNodes], create('span', 'control-content'));
  return 'its content put in a <span>';
};

const renameContainer: Change = ({ control, conventions, dice }) => {
  // A row's id or label is data.
  const holder = ancestorsOf(control).find(
    (above) => !above.matches(conventions.rows) && (above.id || above.ariaLabel),
  );
  const classes = ancestorsOf(control).flatMap((above) => above.classList[0] ?? []);
  const done = [...new Set(classes.slice(0, 3))].map((name) => renameClass(name, respelled(name, dice)));
  if (holder?.id) done.push(renameAttribute('id', holder.id, respelled(holder.id, dice)));
  if (holder?.ariaLabel) done.push(renameAttribute('aria-label', holder.ariaLabel, `${holder.ariaLabel} section`));
  return done.length > 0 ? `containers renamed: ${done.join(', ')}` : undefined;
};

function retagContainer(old: HTMLElement, tag: string): void {
  const restoreLook = lookOf(old);
  const fresh = document.createElement(tag);
  for (const { name, value } of old.attributes) fresh.setAttribute(name, value);
  old.replaceWith(fresh);
  fresh.append(...old.childNodes);
  restoreLook(fresh);
}

const restructure: Change = ({ control, dice }) => {
  const holders = ancestorsOf(control).filter(isMovable).slice(0, 4);
  const list = holders.find((holder) => holder.matches('ul, ol'));
  if (list && !control.matches('li')) {
    const description = `${brief(list)} and its items became <div>`;
    for (const element of [...all(':scope > li', list), list]) retagContainer(element, 'div');
    return description;
  }
  const holder = dice.pick(holders.filter((above) => above.matches('div, span, p, nav, section, header')));
  if (!holder) return undefined;
  const tag = holder.matches('div') ? 'section' : 'div';
  enclose([...holder.childNodes], create('div', 'layout-inner', 'display: contents'));
  retagContainer(holder, tag);
  return `${brief(holder)} became <${tag}> with an inner <div>`;
};

export const wrap: Change = (subject) =>
  subject.dice.pick([wrapControl, wrapCaption, renameContainer, restructure])(subject);

export const reorder: Change = ({ control, conventions, dice }) => {
  const holdsControl = (element: Element) => element.matches(CONTROLS) || element.querySelector(CONTROLS);
  const peersOf = (element: HTMLElement) =>
    [...(element.parentElement?.children ?? [])].filter(
      (peer) => (holdsControl(peer) || peer.localName === element.localName) && isShown(peer) && isMovable(peer),
    );
  const row = control.closest<HTMLElement>(conventions.rows);
  const unit = unitOf(control);
  const levels = [...(row && dice.chance(0.6) ? [row] : []), unit, ...ancestorsOf(unit).slice(0, 3)];
  const item = levels.find((level) => isMovable(level) && peersOf(level).length > 1);
  if (!item?.parentElement) return undefined;
  const peers = peersOf(item);
  const order = dice.shuffled(peers);
  if (order.indexOf(item) === peers.indexOf(item)) order.push(...order.splice(0, 1));
  const slots = peers.map((peer) => {
    const slot = document.createComment('');
    peer.replaceWith(slot);
    return slot;
  });
  for (const [index, peer] of order.entries()) slots[index]?.replaceWith(peer);
  return `${peers.length} of ${brief(item)} shuffled, its own from ${peers.indexOf(item) + 1} to ${order.indexOf(item) + 1}`;
};
