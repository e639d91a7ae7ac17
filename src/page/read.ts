import { beginAriaCaches, endAriaCaches } from 'ivya/utils';
import { WIDGET_TAG } from '../flow/gesture.ts';
import { HUD_TAG } from '../flow/hud-view.ts';
import { MAX_ELEMENTS, type PageNode, type Reading, type ReadRequest, type WireNode } from '../flow/page-node.ts';
import { animatedElements } from './animations.ts';
import { takeAnnouncements } from './announcements.ts';
import { claimIds, idFor } from './ids.ts';
import { withLabelIndex } from './labels.ts';
import { changes, markDirty, selfAndAncestors, watch } from './mutations.ts';
import { addTraits, isLabelDrawn, isPasswordField, type Surroundings } from './traits.ts';

interface Inherited {
  ariaHidden: boolean;
  cursor: string;
  roles: Surroundings['roles'];
  /** Something above changed in a way that may restyle this. */
  restyled: boolean;
}

type Getter = (this: Node) => Node | null;

interface Entry {
  node: PageNode;
  holdsControls: boolean;
}

const UNRENDERED = new Set(['script', 'style', 'noscript', 'template', 'head', 'link', 'meta', HUD_TAG, WIDGET_TAG]);
const CHILDLESS = new Set(['select', 'textarea', 'iframe', 'frame', 'canvas', 'video', 'audio', 'object']);
const TEXT_HOLDERS = new Set('td th div span a button p li b i strong label h2 h3 h4'.split(' '));
const ROLE_GIVERS = new Set(['table', 'thead', 'tbody', 'tfoot']);
const FIELDS = new Set(['input', 'select', 'textarea']);
// In a list this long, the items that nothing touched are not looked at again.
const LONG_LIST = 64;
const VISIBLE = { visibilityProperty: true };
const OPAQUE = { ...VISIBLE, opacityProperty: true };

// A form's fields hide its own members, so these are taken from the prototype.
const [firstChildOf, nextSiblingOf] = ['firstChild', 'nextSibling'].map(
  (name) => Object.getOwnPropertyDescriptor(Node.prototype, name)?.get,
) as [Getter, Getter];

const entries = new WeakMap<Element, Entry>();
const fieldStates = new Map<HTMLInputElement, string>();
let sent = new WeakSet<PageNode>();
let restyledUnseen: Element[] = [];
let version = 0;
let visited = 0;
let testIdAttribute = '';

export function read(request: ReadRequest): string {
  const firstId = claimIds(request.firstId);
  if (request.known?.firstId !== firstId || request.known.version !== version) sent = new WeakSet();
  testIdAttribute = request.testIdAttribute;
  visited = 0;
  // A frame's first page takes over the window of its blank one, and so this script.
  watch(document);
  markUnobservedChanges();

  beginAriaCaches();
  let root: PageNode | undefined;
  try {
    const top = document.documentElement;
    root =
      top &&
      withLabelIndex(() => visit(top, { ariaHidden: false, cursor: '', roles: new Map(), restyled: false }))?.node;
  } finally {
    endAriaCaches();
  }
  Object.assign(changes, { sinceRead: false, dirty: new WeakSet(), restyled: new WeakSet() });

  const reading: Reading = {
    firstId,
    version: ++version,
    root: root ? toWire(root) : { id: firstId - 1, tag: 'html', children: [] },
    url: location.href,
    title: document.title,
    announced: takeAnnouncements(),
    passwords: [...new Set([...fieldStates.keys(), ...document.querySelectorAll('input')])]
      .filter((field) => isPasswordField(field) && field.value)
      .map((field) => field.value),
    truncated: visited > MAX_ELEMENTS,
  };
  // Old libraries give arrays a toJSON of their own.
  return JSON.stringify(reading, 'toJSON' in Array.prototype ? keepArrays : undefined);
}

function keepArrays(this: Record<string, unknown>, key: string, value: unknown): unknown {
  return Array.isArray(this[key]) ? this[key] : value;
}

const stateOf = (field: HTMLInputElement) => `${field.checked}${field.value}`;

/** Values, hovering, focus and animations change what shows without a mutation. */
function markUnobservedChanges(): void {
  for (const [field, state] of fieldStates)
    if (!field.isConnected) fieldStates.delete(field);
    else if (stateOf(field) !== state) markDirty(field);
  const current = [...document.querySelectorAll(':hover, :focus'), ...animatedElements()];
  for (const element of [...restyledUnseen, ...current]) markDirty(element);
  restyledUnseen = current;
}

function visit(element: Element, inherited: Inherited): Entry | undefined {
  const tag = element.localName;
  if (UNRENDERED.has(tag) || ++visited > MAX_ELEMENTS) return undefined;
  const style = getComputedStyle(element);
  // Each read of a style crosses into the browser, so those that are used twice are read once.
  const { display, cursor } = style;
  const plainlyShown = element.checkVisibility(OPAQUE);
  const shown =
    plainlyShown || (display === 'contents' ? style.visibility === 'visible' : element.checkVisibility(VISIBLE));
  const rendered = shown || display === 'contents' || element.checkVisibility();
  if (FIELDS.has(tag)) fieldStates.set(element as HTMLInputElement, stateOf(element as HTMLInputElement));
  const drawn = tag === 'input' && isLabelDrawn(element) ? element : undefined;
  const standIn = drawn && standInFor(drawn, shown);
  const keptThoughHidden = standIn || drawn?.type === 'file';
  if (!rendered && !keptThoughHidden) return undefined;

  const attributes = element.getAttributeNames();
  const ariaHidden = inherited.ariaHidden || (attributes.includes('aria-hidden') && element.ariaHidden === 'true');
  const roles = ROLE_GIVERS.has(tag) || attributes.includes('role') ? new Map() : inherited.roles;
  const below = { ariaHidden, cursor, roles, restyled: inherited.restyled || changes.restyled.has(element) };
  const { children, holdsControls, hidesText } = visitChildren(element, tag, below, shown);
  if (!shown && !keptThoughHidden && children.length === 0) return undefined;

  const last = entries.get(element);
  const node: PageNode = { id: idFor(element), tag, children };
  addTraits(element, node, {
    attributes,
    roles: inherited.roles,
    style,
    display,
    cursor,
    testIdAttribute,
    ariaHidden: ariaHidden || !shown,
    parentCursor: inherited.cursor,
    holdsControls,
    lastName: last?.node.name,
  });
  const box = element.getBoundingClientRect();
  const { width, height } = box;
  const flat = display !== 'contents' && (width === 0 || height === 0);
  const isForScreenReaders = width === 1 && height === 1 && style.overflow !== 'visible';
  if (flat || !shown) node.boxless = true;
  if (standIn) node.standIn = idFor(standIn);
  else if (flat && children.length > 0 && clipsAway(element, style, width)) node.unseen = 'collapsed';
  else if (!node.act && ((!plainlyShown && style.opacity === '0') || isForScreenReaders || isParked(box, style)))
    node.unseen = 'faded';
  if (hidesText && (element.textContent ?? '').length <= 2000) node.fullText = squeeze(element.textContent ?? '');
  if (tag === 'iframe' || tag === 'frame' || children.some((child) => typeof child !== 'string' && child.framed))
    node.framed = true;

  if (last && isSame(last.node, node)) return last;
  const entry = { node, holdsControls: holdsControls || !!node.act };
  entries.set(element, entry);
  return entry;
}

function isSame(last: PageNode, node: PageNode): boolean {
  const traits = (each: PageNode) => JSON.stringify({ ...each, children: undefined });
  return (
    last.children.length === node.children.length &&
    last.children.every((child, index) => child === node.children[index]) &&
    traits(last) === traits(node)
  );
}

function visitChildren(element: Element, tag: string, inherited: Inherited, showsText: boolean) {
  const children: PageNode['children'] = [];
  let holdsControls = false;
  let hidesText = false;
  const text = onlyTextOf(element, tag);
  if (text !== undefined) return { children: showsText && text ? [squeeze(text)] : [], holdsControls, hidesText };
  const nodes = renderedChildren(element, tag);
  const trustsLastRead = nodes.length > LONG_LIST && !inherited.restyled;
  for (const child of nodes) {
    if (child instanceof Text) {
      if (!showsText) continue;
      const earlier = typeof children.at(-1) === 'string' ? children.pop() : '';
      children.push(squeeze(earlier + child.data));
    } else if (child instanceof Element) {
      const untouched = trustsLastRead && !changes.dirty.has(child) && child.checkVisibility(VISIBLE);
      const entry = (untouched && entries.get(child)) || visit(child, inherited);
      if (entry) children.push(entry.node);
      else entries.delete(child);
      holdsControls ||= !!entry?.holdsControls;
      hidesText ||= entry
        ? entry.node.fullText !== undefined
        : !UNRENDERED.has(child.localName) && child.hasChildNodes();
    }
  }
  return { children, holdsControls, hidesText };
}

/** Most elements hold just a text, which is read faster than its nodes are. */
function onlyTextOf(element: Element, tag: string): string | undefined {
  return TEXT_HOLDERS.has(tag) && !element.firstElementChild && !element.shadowRoot ? element.textContent : undefined;
}

function renderedChildren(element: Element, tag: string): ArrayLike<Node> & Iterable<Node> {
  if (CHILDLESS.has(tag)) return [];
  // Of an icon, only the reference to its sprite says anything.
  if (element instanceof SVGSVGElement && element.clientWidth < 100 && !element.querySelector('text, a'))
    return element.querySelectorAll(':scope > use');
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(':scope > summary');
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) return element.assignedNodes();
  const shadowRoot = tag === 'form' ? null : element.shadowRoot;
  if (shadowRoot) watch(shadowRoot);
  // Walking the siblings is several times faster than iterating `childNodes`.
  const nodes: Node[] = [];
  for (let node = firstChildOf.call(shadowRoot ?? element); node; node = nextSiblingOf.call(node)) nodes.push(node);
  return nodes;
}

/** The label that people click because the input itself is hidden, tiny or moved out of sight. */
function standInFor(input: HTMLInputElement, shown: boolean): Element | undefined {
  const label = [...(input.labels ?? [])].find((candidate) => candidate.checkVisibility(VISIBLE));
  if (!label) return undefined;
  const box = input.getBoundingClientRect();
  const { pointerEvents, zIndex, clip } = getComputedStyle(input);
  const unreachable =
    box.width < 4 ||
    box.height < 4 ||
    box.right + scrollX < 0 ||
    pointerEvents === 'none' ||
    Number(zIndex) < 0 ||
    clip !== 'auto';
  return !shown || unreachable ? label : undefined;
}

/** Fixed and absolute children escape a flat parent's clipping, as toasts and dialogs do. */
function clipsAway(element: Element, style: CSSStyleDeclaration, width: number): boolean {
  if (element === document.body || element === document.documentElement) return false;
  if ((width === 0 ? style.overflowX : style.overflowY) === 'visible') return false;
  return [...element.querySelectorAll(':scope > *')].every(
    (child) => !/fixed|absolute/.test(getComputedStyle(child).position),
  );
}

/** Put far off the page, for screen readers or to be measured. */
function isParked({ right, bottom }: DOMRect, style: CSSStyleDeclaration): boolean {
  if ((right >= 0 && bottom >= 0) || (style.position !== 'absolute' && style.position !== 'fixed')) return false;
  return (right < 0 && Number.parseFloat(style.left) <= -999) || (bottom < 0 && Number.parseFloat(style.top) <= -999);
}

function squeeze(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, '\n');
}

function toWire(node: PageNode): WireNode {
  if (sent.has(node)) return node.id;
  sent.add(node);
  return { ...node, children: node.children.map((child) => (typeof child === 'string' ? child : toWire(child))) };
}

/** The id of the nearest element at or above this one that the last read reported. */
export function nearestReadId(element: Element): number | undefined {
  for (const candidate of selfAndAncestors(element)) if (entries.has(candidate)) return idFor(candidate);
  return undefined;
}
