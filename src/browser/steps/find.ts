import type { PageNode } from '../../flow/page-node.ts';
import { fill, parseValue } from '../../flow/phrase.ts';
import { parseTarget, TARGET_FORMS, type Target } from '../../flow/target.ts';
import { HoverError } from '../../project/errors.ts';
import { PageError } from '../errors.ts';
import { selectIds } from '../live.ts';
import { findContainers, findMatches, type Search, type Wanted } from '../locate/match.ts';
import type { Session } from '../session.ts';
import { textBefore } from '../tree/captions.ts';
import { hasChangedItem, nearestItem } from '../tree/items.ts';
import { firstTextBlock, isDialog, kindOf, labelOf, shownText } from '../tree/node-text.ts';
import { printNode } from '../view/print-lines.ts';
import { styleOf } from '../view/snapshot.ts';

/** What a step names: an element, perhaps inside a container. */
export interface Naming {
  on: string;
  in?: string;
}

// Only spent while timers or requests that no step started are running.
const LATE_ELEMENT_PATIENCE = 2500;
const MAX_LISTED = 8;

export function readTarget(session: Session, written: string): Target {
  const target = parseTarget(written);
  if (!target) throw new HoverError(`${JSON.stringify(written.slice(0, 200))} is not a target. Write ${TARGET_FORMS}.`);
  if (!('name' in target) || !target.name) return target;
  return { ...target, name: fill(parseValue(target.name), session.driver.run.bindings) };
}

export async function wantedBy(session: Session, written: string): Promise<Wanted> {
  const target = readTarget(session, written);
  if (target.by === 'css') return { by: 'ids', ids: await selectIds(session.driver, target.name) };
  if (target.by !== 'ref') return target;
  const node = session.refs.lastSeen(target.ref);
  if (!node) throw new HoverError(`No reply has given the ref ${target.ref}. Take one from browser_snapshot.`);
  return { by: 'ids', ids: [node.id] };
}

export function searchIn(session: Session, tree = session.driver.tree): Search {
  return { tree, testIdAttribute: session.driver.run.testIdAttribute };
}

export async function matchesOf(session: Session, naming: Naming, tree = session.driver.tree): Promise<PageNode[]> {
  const container = naming.in === undefined ? undefined : await wantedBy(session, naming.in);
  return findMatches(searchIn(session, tree), await wantedBy(session, naming.on), container);
}

/** The one element that a step names. */
export async function findOne(session: Session, naming: Naming, patience = LATE_ELEMENT_PATIENCE): Promise<PageNode> {
  const isRef = readTarget(session, naming.on).by === 'ref';
  const matches = await session.driver.eventually(
    async () => {
      const found = await matchesOf(session, naming);
      return found.length > 0 ? found : undefined;
    },
    isRef ? 0 : patience,
  );
  if (!matches) throw await notFound(session, naming);
  const node = theOnly(session, naming, matches);
  for (const written of [naming.in, naming.on]) if (written !== undefined) assertSameItem(session, written);
  return node;
}

/** A list that reuses its rows leaves a ref on the same element, and gives that to another item. */
function assertSameItem(session: Session, written: string): void {
  const target = readTarget(session, written);
  const { tree } = session.driver;
  const node = target.by === 'ref' ? tree.get(session.refs.lastSeen(target.ref)?.id) : undefined;
  if (node && hasChangedItem(session.shown, tree, node))
    throw new PageError(
      `${written} now belongs to another item, since the list has moved. Name the element with "in" and its item's text, or take a new ref.`,
      listed(session, [node]),
    );
}

export function theOnly(session: Session, naming: Naming, matches: PageNode[]): PageNode {
  const [node] = matches;
  if (node && matches.length === 1) return node;
  const own = outsideNestedItems(session, naming, matches);
  if (own) return own;
  throw new PageError(
    `${matches.length} elements match ${nameOf(naming)}. Use a ref, or add "in" with a container and its text.`,
    listed(session, matches),
  );
}

/** In a tree of items, an item's own control is meant, and not those of the items inside it. */
function outsideNestedItems(session: Session, naming: Naming, matches: PageNode[]): PageNode | undefined {
  const { tree } = session.driver;
  const container = naming.in === undefined ? undefined : readTarget(session, naming.in);
  if (container?.by !== 'role' || !container.name) return undefined;
  const [item, rival] = findContainers(searchIn(session), container);
  const own = matches.filter((node) => tree.ancestorsOf(node).find(({ role }) => role === container.role) === item);
  return item && !rival && own.length === 1 ? own[0] : undefined;
}

/** The text that the agent picked a container by, if any. */
export function containerText(session: Session, naming: Naming): string {
  const target = naming.in === undefined ? undefined : readTarget(session, naming.in);
  return target && 'name' in target ? (target.name ?? '') : '';
}

export function nameOf(naming: Naming): string {
  return (naming.in === undefined ? naming.on : `${naming.on} in ${naming.in}`).slice(0, 300);
}

export async function notFound(session: Session, naming: Naming): Promise<HoverError> {
  const search = searchIn(session);
  const { tree } = search;
  for (const written of [naming.in, naming.on]) {
    const target = written === undefined ? undefined : readTarget(session, written);
    const was = target?.by === 'ref' ? session.refs.lastSeen(target.ref) : undefined;
    if (!was || tree.get(was.id)) continue;
    const successors = tree.nodes.filter(
      (node) => kindOf(node) === kindOf(was) && labelOf(node) === labelOf(was) && node.tag === was.tag,
    );
    const lines = [
      `was: ${printNode(was, styleOf(session), { withRef: false })}`,
      ...listed(session, successors).map((line) => `like it now: ${line}`),
    ];
    return new PageError(
      `${written} is no longer on the page: it was removed, hidden or drawn anew. Name the element by role and name, or take a new ref.`,
      lines,
    );
  }
  const on = await wantedBy(session, naming.on);
  const scopes = naming.in === undefined ? [tree.root] : findContainers(search, await wantedBy(session, naming.in));
  const missing = scopes.length > 0 || naming.in === undefined ? on : await wantedBy(session, naming.in);
  const pool = (scopes.length > 0 ? scopes : [tree.root]).slice(0, 3).flatMap((scope) => tree.subtreeOf(scope));
  const near = nearest(pool, missing);
  const what = scopes.length > 0 ? nameOf(naming) : `the container ${naming.in}`;
  const advice =
    near.length > 0
      ? 'The nearest are below.'
      : 'Search with browser_snapshot and find; in a long list, scroll to it first.';
  return new PageError(`Nothing visible matches ${what}. ${advice}`, listed(session, near));
}

function nearest(pool: PageNode[], wanted: Wanted): PageNode[] {
  if (wanted.by === 'ids') return [];
  const role = wanted.by === 'role' ? wanted.role : undefined;
  const words = (wanted.name ?? role ?? '').toLowerCase().match(/[\p{L}\p{N}]{1,4}(?<![\p{L}\p{N}]{5})/gu) ?? [];
  return pool
    .filter(
      (node) =>
        !node.boxless &&
        (node.act || node.role === role || node.role === 'heading' || (!role && firstTextBlock(node) === node)),
    )
    .map((node) => {
      const label = labelOf(node).slice(0, 300).toLowerCase();
      return { node, score: words.filter((word) => label.includes(word)).length * 2 + (kindOf(node) === role ? 1 : 0) };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, 5)
    .map(({ node }) => node);
}

/** Each with its ref, and with the text beside it that tells it from the others. */
export function listed(session: Session, nodes: PageNode[]): string[] {
  const { tree } = session.driver;
  const style = { ...styleOf(session), textLength: 80, repeats: 3 };
  const lines = nodes.slice(0, MAX_LISTED).map((node) => {
    const captionIn = (container?: PageNode) => container && firstTextBlock(container, (inner) => inner === node);
    const around = [nearestItem(tree, node), tree.closest(node, isDialog), ...tree.ancestorsOf(node).slice(0, 2)];
    const beside = around.map(captionIn).find((block) => block && shownText(block) !== labelOf(node));
    const caption = beside ?? (nodes.length > 1 ? textBefore(tree, node) : undefined);
    return `${printNode(node, style, { withRef: true })}${caption ? ` near ${JSON.stringify(session.mask(shownText(caption)).slice(0, 60))}` : ''}`;
  });
  return nodes.length > MAX_LISTED ? [...lines, `and ${nodes.length - MAX_LISTED} more`] : lines;
}
