import { type Locator, type LocatorPart, phrasesIn } from '../../flow/locator.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { isPattern, literalText } from '../../flow/phrase.ts';
import { tidy } from '../../flow/text.ts';
import { isFieldGroup, takesCaption } from '../tree/captions.ts';
import { alike, hasItemRole, isItem, shapeOf } from '../tree/items.ts';
import { labelOf } from '../tree/node-text.ts';
import { type PageTree, walk } from '../tree/page-tree.ts';
import { classesOf, query, type Run } from '../tree/query.ts';
import { wordsOf } from './handles.ts';
import { type Key, keysOf, type Setting } from './keys.ts';
import { isChosenName, isMeaningfulClass } from './stable-names.ts';
import { withoutCounters } from './varying.ts';

export const CONTAINER_ROLES = new Set(
  'dialog alertdialog navigation main banner contentinfo complementary search form region group radiogroup menu menubar listbox tablist tabpanel toolbar table grid treegrid tree list status alert figure'.split(
    ' ',
  ),
);
const CONTAINER_TAGS = new Set(['section', 'form', 'fieldset', 'details', 'label', 'tr', 'li']);
// Past this, Playwright takes seconds to work out the role of every row.
const HUGE_PAGE = 5000;
const CAPTION_REACH = 3;
const FIELD_CAPTION_REACH = 7;

export type Framed = Setting & { document?: PageNode };

/** A grid's cell has only layout classes, and the card inside it has the name. */
export function* itemScopes(item: PageNode, node: PageNode, setting: Framed): Generator<Locator> {
  const { tree, run } = setting;
  const [key] = keysOf(item, setting, node);
  const isNameable = (box: PageNode) => kindOfContainer(box, setting) || classesOf(box).some(isMeaningfulClass);
  if (key && !isNameable(item)) {
    const isBody = (box: PageNode) => tree.contains(item, box) && tree.contains(box, key.node) && isNameable(box);
    const body = tree.ancestorsOf(node).findLast(isBody);
    for (const scope of body ? ownScopes(body, node, setting, true) : [])
      if (query(tree, scope, run, setting.document).every((found) => tree.contains(found, node))) yield scope;
  }
  yield* scopesFor(item, node, setting);
}

/** The row or card that the node has to be looked for in, because others like it have, or may get, the same control. */
export function owningItem(node: PageNode, setting: Setting): PageNode | undefined {
  const { tree, earlier } = setting;
  const label = labelOf(node);
  const isSameControl = (other: PageNode) =>
    other.tag === node.tag &&
    other.id !== node.id &&
    labelOf(other) === label &&
    (!!label || looksSame(node, other, setting.run));
  for (const item of containersOf(node, setting).slice(0, 8)) {
    const parent = tree.parentOf(item);
    const holdersOn = (page: PageTree) =>
      alike(page.get(parent?.id), item)
        .slice(0, 10)
        .filter((other) => other.id !== item.id && [...walk(other)].some(isSameControl));
    // One holder at an earlier step is this same thing, before it was drawn anew.
    const wasList = (page: PageTree) => holdersOn(page).length > (page.get(item.id) ? 0 : 1);
    const repeats = holdersOn(tree).length > 0 || earlier.some(wasList);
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

/** For elements without a name, where a tag in common means little. */
function looksSame(one: PageNode, other: PageNode, { testIdAttribute }: Run): boolean {
  const tellsApart = (name: string) =>
    isChosenName(one.attributes?.[name]) && one.attributes[name] !== other.attributes?.[name];
  return one.role === other.role && one.act === other.act && !['id', 'name', testIdAttribute].some(tellsApart);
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

/** Containers that mean something come first, nearest first; then those with an id; then any that can be told apart. */
export function* scopesAround(node: PageNode, setting: Framed): Generator<Locator> {
  const containers = containersOf(node, setting);
  const means = (container: PageNode) =>
    CONTAINER_ROLES.has(container.role ?? '') ||
    CONTAINER_TAGS.has(container.tag) ||
    hasItemRole(container) ||
    isChosenName(container.attributes?.[setting.run.testIdAttribute]);
  for (const container of containers.filter(means)) yield* take(scopesFor(container, node, setting), 1);
  const plain = containers.filter((candidate) => !means(candidate)).slice(0, 12);
  const hasId = (container: PageNode) => isChosenName(container.attributes?.id);
  for (const container of [...plain.filter(hasId), ...plain.filter((candidate) => !hasId(candidate))]) {
    const scopes = [...take(scopesFor(container, node, setting), 8)];
    const isPanel = !takesCaption(node) && !isItem(container, setting.tree.parentOf(container));
    const best = (isPanel && scopes.find((scope) => !quotesSentence(scope))) || scopes[0];
    if (best) yield best;
  }
}

/** A sentence in a panel tells of its state today, where a word or two would be its title. */
function quotesSentence(scope: Locator): boolean {
  return phrasesIn(scope).some((phrase) => literalText(phrase).split(' ').length > 3);
}

/** Small containers in which a text stands beside the node, as the caption of a field that has no label does. */
export function* captionScopes(node: PageNode, setting: Framed): Generator<Locator> {
  const { tree } = setting;
  // Component libraries wrap a field many times over.
  const reach = takesCaption(node) && node.role !== 'searchbox' ? FIELD_CAPTION_REACH : CAPTION_REACH;
  const isEditor = node.attributes?.contenteditable !== undefined;
  const isJustClass = ([part, more]: Locator) => !more && part?.by === 'css' && !!part.className;
  const scopes = containersOf(node, setting)
    .slice(0, reach)
    .filter((container) => tree.subtreeOf(container).length <= 30 || (isEditor && isFieldGroup(tree, container, node)))
    .flatMap((container) => [...take(scopesFor(container, node, setting), 2)])
    .filter((scope) => !isJustClass(scope));
  // The words nearest to an editor are deep in its toolbar, and its caption is at the top of its group.
  yield* isEditor ? scopes.toSorted((a, b) => a.length - b.length) : scopes;
}

/** Locators that find this container and no rival, by itself or inside a container further out. */
export function* scopesFor(container: PageNode, target: PageNode | undefined, setting: Framed): Generator<Locator> {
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

/** What to find all containers of its kind by, short of a class. */
function kindOfContainer(container: PageNode, { tree, run }: Setting): LocatorPart | undefined {
  const { role, tag, ariaHidden, attributes = {} } = container;
  const isSlow = tree.nodes.length > HUGE_PAGE && CONTAINER_TAGS.has(tag);
  if (role && !ariaHidden && !isSlow && (hasItemRole(container) || CONTAINER_ROLES.has(role)))
    return { by: 'role', role };
  const testId = attributes[run.testIdAttribute];
  if (isChosenName(testId)) return { by: 'testid', id: testId };
  return CONTAINER_TAGS.has(tag) || tag.includes('-') ? { by: 'css', tag } : undefined;
}

function* ownScopes(
  container: PageNode,
  target: PageNode | undefined,
  setting: Setting,
  repeated = isItem(container, setting.tree.parentOf(container)),
): Generator<Locator> {
  const { run } = setting;
  const { attributes = {}, tag } = container;
  const role = container.ariaHidden ? undefined : container.role;
  const testId = attributes[run.testIdAttribute];
  const byTestId: LocatorPart | undefined = isChosenName(testId) ? { by: 'testid', id: testId } : undefined;

  if (role && !container.act?.match(/click|edit/) && tidy(container.name ?? ''))
    yield [{ by: 'role', role, name: withoutCounters(wordsOf(container.name ?? '', run), []) }];
  if (!repeated) {
    if (byTestId) yield [byTestId];
    if (role && CONTAINER_ROLES.has(role)) yield [{ by: 'role', role }];
    if (isChosenName(attributes.id)) yield [{ by: 'css', attribute: { name: 'id', value: attributes.id } }];
  }

  const keys = keysOf(container, setting, target).filter(
    (key) => repeated || !target || !arePeers(key.node, target, setting),
  );
  const kind = kindOfContainer(container, setting);
  const classes = classesOf(container)
    .filter(isMeaningfulClass)
    .slice(0, 2)
    .map((className): LocatorPart => ({ by: 'css', className }));
  for (const key of keys) {
    if (kind) yield* key.filters.map((filter) => [kind, ...sieveFor(key, setting), filter]);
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

/** Among thousands of rows, an exact text is found several times faster after a rough search for it. */
function sieveFor({ handle }: Key, { tree }: Setting): Locator {
  const [part] = handle ?? [];
  const helps = tree.nodes.length > HUGE_PAGE && part?.by === 'text' && !isPattern(part.text);
  return helps ? [{ by: 'containing', text: part.text }] : [];
}

/** Two entries of one list. Neither says which list it is, since each may be gone tomorrow. */
function arePeers(one: PageNode, other: PageNode, { tree }: Setting): boolean {
  const branchOf = (node: PageNode, rival: PageNode) =>
    tree.closest(node, (above) => tree.contains(tree.parentOf(above) ?? above, rival));
  const [first, second] = [branchOf(one, other), branchOf(other, one)];
  if (!first || !second || first === second || first.act !== second.act || one.tag !== other.tag) return false;
  return isItem(first, tree.parentOf(first)) && shapeOf(first) === shapeOf(second);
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
