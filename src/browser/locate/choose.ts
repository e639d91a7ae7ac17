import type { Locator } from '../../flow/locator.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { hasLetters } from '../../flow/text.ts';
import { hasItemRole } from '../tree/items.ts';
import { shownText, textBlocks } from '../tree/node-text.ts';
import { isFrame } from '../tree/page-tree.ts';
import { query } from '../tree/query.ts';
import { type Handles, handlesOf } from './handles.ts';
import { keysOf, type Setting } from './keys.ts';
import {
  CONTAINER_ROLES,
  captionScopes,
  type Framed,
  itemScopes,
  owningItem,
  scopesAround,
  scopesFor,
  take,
} from './scopes.ts';

export { owningItem, take } from './scopes.ts';

const LONGEST_PLAIN_NAME = 30;
const CROWD = 500;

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

function inFrameOf(node: PageNode, setting: Setting): Framed {
  return { ...setting, document: setting.tree.closest(node, ({ tag }) => tag === 'html') };
}

function* candidatesFor(node: PageNode, setting: Framed, choice: Choice): Generator<Locator> {
  const { telling, spare, vague } = choice.handles ?? handlesOf(node, setting.run);
  const within = function* (scopes: Iterable<Locator>, handles: Locator[]) {
    if (handles.length > 0) for (const scope of scopes) for (const handle of handles) yield [...scope, ...handle];
  };
  const item = choice.item === undefined ? owningItem(node, setting) : choice.item;
  const inItem = [...telling, ...vague.slice(0, 1), ...spare, ...vague];
  if (item) yield* within(itemScopes(item, node, setting), inItem);
  if (!choice.handles && hasItemRole(node)) yield* scopesFor(node, undefined, setting);
  if (!choice.handles) yield* byTitle(node, setting);
  if (isInCrowd(node, setting)) yield* within(take(scopesAround(node, setting), 1), telling.slice(0, 1));
  yield* telling;
  yield* within(scopesAround(node, setting), telling.slice(0, 2));
  // An editor's library marks every editor alike, so the caption says more.
  const isLibraryMark = ([part]: Locator) =>
    node.act === 'edit' && part?.by === 'css' && /^data-(?!test|qa|cy|e2e)/.test(part.attribute?.name ?? '');
  yield* spare.filter((handle) => !isLibraryMark(handle));
  // A shape or a tile goes by what it shows, even while it is the only one.
  const isTile = node.act === 'click' && !node.role && !!shownText(node);
  if (!choice.handles && (CONTAINER_ROLES.has(node.role ?? '') || !node.act || isTile))
    yield* scopesFor(node, undefined, setting);
  if (node.act) yield* within(captionScopes(node, setting), vague);
  yield* spare.filter(isLibraryMark);
  yield* vague;
  yield* within(scopesAround(node, setting), [...spare, ...vague]);
  if (!choice.handles) yield* scopesFor(node, undefined, setting);
}

/** Playwright names every element of a role to find one, and naming a control searches the whole page for its labels. */
function isInCrowd({ role }: PageNode, { tree }: Setting): boolean {
  return !!role && tree.nodes.filter((other) => other.role === role).length > CROWD;
}

/** A card that is one link is named by all that it shows, its state and its figures too. Its title is what stays. */
function* byTitle(node: PageNode, setting: Setting): Generator<Locator> {
  const { role, name = '' } = node;
  if (!role || node.act !== 'click' || node.labels || node.ariaHidden || name.length <= LONGEST_PLAIN_NAME) return;
  const lines = textBlocks(node).filter((block) => !block.ariaHidden && hasLetters(shownText(block)));
  const title = lines.length > 1 && keysOf(node, setting).find((key) => key.handle && lines.includes(key.node));
  if (title) yield [{ by: 'role', role }, ...title.filters];
}
