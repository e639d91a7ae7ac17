import type { Locator, LocatorPart } from '../../flow/locator.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { tidy } from '../../flow/text.ts';
import { alike, hasItemRole, isItem } from '../tree/items.ts';
import { labelOf } from '../tree/node-text.ts';
import { isFrame, walk } from '../tree/page-tree.ts';
import { classesOf, query } from '../tree/query.ts';
import { type Handles, handlesOf, wordsOf } from './handles.ts';
import { type Key, keysOf, type Setting } from './keys.ts';
import { isChosenName, isMeaningfulClass } from './stable-names.ts';
import { withoutCounters } from './varying.ts';

const CONTAINER_ROLES = new Set(
  'dialog alertdialog navigation main banner contentinfo complementary search form region group radiogroup menu menubar listbox tablist tabpanel toolbar table grid treegrid tree list status alert figure'.split(
    ' ',
  ),
);
const CONTAINER_TAGS = new Set(['section', 'form', 'fieldset', 'details', 'label', 'tr', 'li']);
// Past this, Playwright takes seconds to work out the role of every row.
const HUGE_PAGE = 5000;
const CAPTION_REACH = 3;

export interface Choice {
  handles?: Handles;
  /** The item to look in first, or `null` for none, where the caller knows better than the default. */
  item?: PageNode | null;
  /** The way into the node's frame, where the caller has confirmed one. */
  frame?: Locator;
}

/** Every locator that finds just this node in the tree, best first. Made lazily, since the first is usually taken. */
export function* locatorsFor(node: PageNode, setting: Setting, choice: Choice = {}): Generator<Locator> {
  const frame = choice.frame ?? framePrefix(node, setting);
  const framed = inFrameOf(node, setting);
  const tried = new Set<string>();
  for (const candidate of candidatesFor(node, framed, choice)) {
    const text = JSON.stringify(candidate);
    if (tried.has(text)) continue;
    tried.add(text);
    const found = query(setting.tree, candidate, setting.run, framed.document);
    if (found.length === 1 && found[0] === node) yield [...frame, ...candidate];
  }
}

/** The last resort, still to be given a position: the node's best handle, in the nearest container that can be named. */
export function unpositionedFor(node: PageNode, setting: Setting, frame = framePrefix(node, setting)): Locator[] {
  const { telling, spare, vague } = handlesOf(node, setting.run);
  const [scope = []] = scopesAround(node, inFrameOf(node, setting));
  const tag: Locator = [{ by: 'css', tag: node.tag }];
  return [
    ...[...telling, ...spare, ...vague].slice(0, 2).map((handle) => [...frame, ...scope, ...handle]),
    [...frame, ...tag],
  ];
}

/** The best locator that the tree alone can vouch for. */
export function bestLocator(node: PageNode, setting: Setting): Locator {
  const [best] = locatorsFor(node, setting);
  if (best) return best;
  const all = unpositionedFor(node, setting).map((locator) => ({
    locator,
    index: query(setting.tree, locator, setting.run).indexOf(node),
  }));
  const { locator = [], index = 0 } = all.find((candidate) => candidate.index >= 0) ?? {};
  return [...locator, { by: 'position', index }];
}

export function framePrefix(node: PageNode, setting: Setting): Locator {
  const frame = setting.tree.ancestorsOf(node).find(isFrame);
  return frame ? [...bestLocator(frame, setting), { by: 'frame' }] : [];
}

type Framed = Setting & { document?: PageNode };

function inFrameOf(node: PageNode, setting: Setting): Framed {
  return { ...setting, document: setting.tree.closest(node, ({ tag }) => tag === 'html') };
}

function* candidatesFor(node: PageNode, setting: Framed, choice: Choice): Generator<Locator> {
  const { telling, spare, vague } = choice.handles ?? handlesOf(node, setting.run);
  const within = function* (scopes: Iterable<Locator>, handles: Locator[]) {
    if (handles.length > 0) for (const scope of scopes) for (const handle of handles) yield [...scope, ...handle];
  };
  const item = choice.item === undefined ? owningItem(node, setting) : choice.item;
  if (item) yield* within(scopesFor(item, node, setting), [...telling, ...vague.slice(0, 1), ...spare, ...vague]);
  if (!choice.handles && hasItemRole(node)) yield* scopesFor(node, undefined, setting);
  yield* telling;
  yield* within(scopesAround(node, setting), telling.slice(0, 2));
  yield* spare;
  if (!choice.handles && (CONTAINER_ROLES.has(node.role ?? '') || !node.act))
    yield* scopesFor(node, undefined, setting);
  if (node.act) yield* within(captionScopes(node, setting), vague);
  yield* vague;
  yield* within(scopesAround(node, setting), [...spare, ...vague]);
  if (!choice.handles) yield* scopesFor(node, undefined, setting);
}

/** The row or card that the node has to be looked for in, because others like it have, or may get, the same control. */
export function owningItem(node: PageNode, setting: Setting): PageNode | undefined {
  const { tree, earlier } = setting;
  const label = labelOf(node);
  const isSameControl = (other: PageNode) => other.tag === node.tag && other.id !== node.id && labelOf(other) === label;
  for (const item of containersOf(node, setting).slice(0, 8)) {
    const parent = tree.parentOf(item);
    const others = [tree, ...earlier]
      .flatMap((page) => alike(page.get(parent?.id), item).slice(0, 10))
      .filter(({ id }) => id !== item.id);
    const repeats = others.some((other) => [...walk(other)].some(isSameControl));
    if (!repeats && !hasItemRole(item)) continue;
    const [title] = keysOf(item, setting);
    const saysWhich =
      title && (tree.contains(node, title.node) || (title.text.length > 2 && label.includes(title.text)));
    if (saysWhich && !repeats) return undefined;
    // A link in a menu says where it leads, whatever else its list item holds.
    if (!repeats && label && item.role !== 'row' && !/button|checkbox|switch/.test(node.role ?? '')) return undefined;
    if (keysOf(item, setting, node).length > 0) return item;
  }
  return undefined;
}

function containersOf(node: PageNode, { tree }: Setting): PageNode[] {
  const ancestors = tree.ancestorsOf(node);
  return ancestors.slice(
    0,
    Math.max(
      0,
      ancestors.findIndex(({ tag }) => tag === 'body' || tag === 'html'),
    ),
  );
}

/** Containers that mean something come first, nearest first; then any that can be told apart. */
function* scopesAround(node: PageNode, setting: Framed): Generator<Locator> {
  const containers = containersOf(node, setting);
  const means = (container: PageNode) =>
    CONTAINER_ROLES.has(container.role ?? '') ||
    CONTAINER_TAGS.has(container.tag) ||
    hasItemRole(container) ||
    isChosenName(container.attributes?.[setting.run.testIdAttribute]);
  for (const container of containers.filter(means)) yield* take(scopesFor(container, node, setting), 1);
  for (const container of containers.filter((candidate) => !means(candidate)).slice(0, 12))
    yield* take(scopesFor(container, node, setting), 1);
}

/** Small containers in which a text stands beside the node, as the caption of a field that has no label does. */
function* captionScopes(node: PageNode, setting: Framed): Generator<Locator> {
  for (const container of containersOf(node, setting).slice(0, CAPTION_REACH))
    if (setting.tree.subtreeOf(container).length <= 30) yield* take(scopesFor(container, node, setting), 2);
}

/** Locators that find this container and no rival, by itself or inside a container further out. */
function* scopesFor(container: PageNode, target: PageNode | undefined, setting: Framed): Generator<Locator> {
  const { tree, run } = setting;
  const singles = (locator: Locator) => {
    const found = query(tree, locator, run, setting.document);
    return found.includes(container) && found.every((node) => tree.contains(node, container));
  };
  const own = [...ownScopes(container, target, setting)];
  let any = false;
  for (const scope of own)
    if (singles(scope)) {
      any = true;
      yield scope;
    }
  if (any || own.length === 0 || !(hasItemRole(container) || isItem(container, tree.parentOf(container)))) return;
  for (const outer of containersOf(container, setting).slice(0, 6))
    for (const outerScope of [...ownScopes(outer, container, setting)].slice(0, 3)) {
      const inner = own.slice(0, 2).find((scope) => singles([...outerScope, ...scope]));
      if (inner) yield [...outerScope, ...inner];
    }
}

function* ownScopes(container: PageNode, target: PageNode | undefined, setting: Setting): Generator<Locator> {
  const { tree, run } = setting;
  const { attributes = {}, tag } = container;
  const role = container.ariaHidden ? undefined : container.role;
  const repeated = isItem(container, tree.parentOf(container));
  const testId = attributes[run.testIdAttribute];
  const byTestId: LocatorPart | undefined = isChosenName(testId) ? { by: 'testid', id: testId } : undefined;

  if (role && !container.act?.match(/click|edit/) && tidy(container.name ?? ''))
    yield [{ by: 'role', role, name: withoutCounters(wordsOf(container.name ?? '', run), []) }];
  if (!repeated) {
    if (byTestId) yield [byTestId];
    if (role && CONTAINER_ROLES.has(role)) yield [{ by: 'role', role }];
    if (isChosenName(attributes.id)) yield [{ by: 'css', attribute: { name: 'id', value: attributes.id } }];
  }

  const keys = keysOf(container, setting, target);
  const byRole =
    role &&
    (hasItemRole(container) || CONTAINER_ROLES.has(role)) &&
    !(tree.nodes.length > HUGE_PAGE && CONTAINER_TAGS.has(tag));
  const kind: LocatorPart | undefined = byRole
    ? { by: 'role', role }
    : (byTestId ?? (CONTAINER_TAGS.has(tag) || tag.includes('-') ? { by: 'css', tag } : undefined));
  const classes = classesOf(container)
    .filter(isMeaningfulClass)
    .slice(0, 2)
    .map((className): LocatorPart => ({ by: 'css', className }));
  for (const key of keys) {
    if (kind) yield* key.filters.map((filter) => [kind, filter]);
    else {
      const climbs = climbsFrom(key, container, setting);
      const byClass = classes.flatMap((byName) => key.filters.map((filter) => [byName, filter]));
      // One or two levels up outlives a restyling; further up, a class outlives a rearranging better.
      yield* climbs && climbs.length <= 3 ? [climbs, ...byClass] : [...byClass, ...(climbs ? [climbs] : [])];
      if (!climbs) yield* key.filters.map((filter): Locator => [{ by: 'css', tag }, filter]);
    }
  }
  const pairedKind = kind ?? classes[0];
  const [first, ...rest] = keys.flatMap((key) => key.filters.slice(0, 1));
  if (pairedKind && first && repeated) yield* rest.map((second) => [pairedKind, first, second]);
  if (repeated && isChosenName(attributes.id)) yield [{ by: 'css', attribute: { name: 'id', value: attributes.id } }];
  if (!repeated || keys.length === 0) yield* classes.map((byName) => [byName]);
}

function climbsFrom({ node, handle }: Key, container: PageNode, { tree }: Setting): Locator | undefined {
  const levels = [node, ...tree.ancestorsOf(node)].indexOf(container);
  return handle && levels <= 4
    ? [...handle, ...Array.from({ length: levels }, () => ({ by: 'parent' }) as const)]
    : undefined;
}

export function* take<T>(items: Iterable<T>, count: number): Generator<T> {
  let left = count;
  for (const item of items) {
    yield item;
    if (--left === 0) return;
  }
}
