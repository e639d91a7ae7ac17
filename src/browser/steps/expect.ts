import type { Check } from '../../flow/check.ts';
import type { Locator } from '../../flow/locator.ts';
import { type PageNode, TOGGLE_ROLES } from '../../flow/page-node.ts';
import { type Bindings, fill, matcherOf, type Phrase, pattern, REST, replaceIn, secretsIn } from '../../flow/phrase.ts';
import type { Step } from '../../flow/step.ts';
import { collapse } from '../../flow/text.ts';
import { HoverError } from '../../project/errors.ts';
import { IF_RIGHT, PageError } from '../errors.ts';
import { relativeTo } from '../journal.ts';
import { confirmLocator, holdsLive } from '../live.ts';
import { bestLocator, framePrefix } from '../locate/choose.ts';
import { forSourceOf, handlesOf } from '../locate/handles.ts';
import { findContainers } from '../locate/match.ts';
import type { Session } from '../session.ts';
import { hasItemRole } from '../tree/items.ts';
import { labelOf, matchedText, shownText } from '../tree/node-text.ts';
import { query } from '../tree/query.ts';
import {
  containerText,
  listed,
  matchesOf,
  type Naming,
  nameOf,
  notFound,
  readTarget,
  searchIn,
  theOnly,
  wantedBy,
} from './find.ts';
import { literalLocator, scopedLiteral } from './literal.ts';
import { readValue } from './values.ts';

const PATIENCE = 5000;

/** Checks that something is so, waiting only while the page may still change, and records the assertion. */
export async function expectStep(session: Session, step: Step): Promise<void> {
  const { driver } = session;
  session.assertRoom();
  const check = await driver.eventually(async () => {
    for (const candidate of await checksFor(session, step)) if (await holdsLive(driver, candidate)) return candidate;
    return undefined;
  }, PATIENCE);
  if (!check) throw await failure(session, step);
  session.record({ check, criterion: step.criterion });
  if (check.is === 'hidden' && !(await lastSighting(session, { on: step.on ?? '', in: step.in })))
    session.notes.push(
      'What was expected to be hidden has not shown in this flow, so a slip in its name would pass too.',
    );
}

/** The ways to say what the step expects, strictest first. */
async function checksFor(session: Session, step: Step): Promise<Check[]> {
  const { driver } = session;
  const { is = 'visible' } = step;
  const tab = driver.tabs.current.index;
  const value = readValue(driver, step.value ?? '');
  const anywhere: Phrase = [REST, ...value, REST];
  if (is === 'title')
    return [value, ...(step.value?.trim() ? [anywhere] : [])].map((text) => ({ is, tab, value: text }));
  if (is === 'url') {
    const path = readValue(driver, relativeTo(driver.run.baseURL, step.value ?? ''));
    // "/" is in every address, and "/cart" is not meant to pass on "/cart-error".
    const whole = /\w$/.test(step.value ?? '') ? [pattern('(?![\\w-])')] : [];
    return [path, ...(step.value?.trim().replace('/', '') ? [[REST, ...path, ...whole, REST]] : [])].map((text) => ({
      is,
      tab,
      value: text,
    }));
  }
  const naming = { on: step.on ?? '', in: step.in };
  const matches = await matchesOf(session, naming);
  if (is === 'count') return countChecks(session, naming, matches, step.value ?? '');
  if (is === 'hidden')
    return matches.length > 0 && (await isExact(session, naming, matches))
      ? []
      : [{ is, tab, on: await absentLocator(session, naming) }];
  if (matches.length === 0) return [];

  const node = subjectOf(session, theOnly(session, naming, matches), is);
  const on = await presentLocator(session, naming, node, is === 'text');
  if (!on) return [];
  if (is === 'value' && node.password) throw new HoverError("A password field's value is never read.");
  if (is === 'value' && node.options) {
    const chosen = node.options.find(([label]) => label === collapse(fill(value, driver.run.bindings)));
    return [{ is, tab, on, value: chosen ? [chosen[1]] : value }];
  }
  const isInput = node.tag === 'input' ? node.act === 'edit' : node.tag === 'textarea';
  if (is !== 'text' && is !== 'value') return [{ is, tab, on }];
  if (isInput) return [{ is: 'value', tab, on, value }];
  const parts = partsOf(node, readValue(driver, collapse(step.value ?? '')), driver.run.bindings);
  return [{ is: 'text', tab, on, value }, ...parts.map((part) => ({ is: 'contains', tab, on, value: part }) as const)];
}

/** The ways to say that a node's text includes a phrase, if it does. "2 items" is no part of "12 items", nor "valid" of "invalid". */
function partsOf(node: PageNode, part: Phrase, bindings: Bindings): Phrase[] {
  const text = fill(part, bindings);
  const before = /^\d/.test(text) ? [pattern('(?<!\\d[.,]?)')] : /^[a-z]/.test(text) ? [pattern('\\b')] : [];
  const after = /\d$/.test(text) ? [pattern('(?![.,]?\\d)')] : [];
  const bounded = (inner: Phrase): Phrase => [REST, ...before, ...inner, ...after, REST];
  if (!text || !new RegExp(matcherOf(bounded([text]), bindings)).test(shownText(node) || matchedText(node))) return [];
  // In a pattern, a secret stands for any text.
  if (secretsIn(part).length > 0) return [part];
  // Cells show apart, and have nothing between them in the source.
  const unspaced = replaceIn([REST, ...part, REST], / /g, () => [pattern('\\s*')]);
  return [...(before.length + after.length > 0 ? [forSourceOf(node, bounded(part))] : []), part, unspaced];
}

/** A label or a text stands for its control, and a control that cannot be seen for its label. */
function subjectOf(session: Session, node: PageNode, is: Step['is']): PageNode {
  const { tree } = session.driver;
  if (is === 'visible') return tree.get(node.standIn) ?? node;
  if (is === 'text') return node;
  const control =
    tree.get(tree.closest(node, (above) => above.labelOf !== undefined)?.labelOf) ??
    tree.closest(node, (above) => above.act) ??
    node;
  if ((is === 'checked' || is === 'unchecked') && !TOGGLE_ROLES.has(control.role ?? ''))
    throw new PageError('It is not a checkbox, radio or switch.', listed(session, [node]));
  return control;
}

/** What the agent named the element by is part of what it expects, so those words come first. */
async function presentLocator(
  session: Session,
  naming: Naming,
  node: PageNode,
  readsText: boolean,
): Promise<Locator | undefined> {
  const setting = session.setting(containerText(session, naming) || nameIn(session, naming.on));
  const { by } = readTarget(session, naming.on);
  if (hasItemRole(node) && by === 'role') return (await confirmLocator(session.driver, node, setting))?.locator;
  const said =
    by === 'css'
      ? []
      : [true, false]
          .map((exact) => literalLocator(session, naming.on, exact) ?? [])
          .filter(({ length }) => length > 0);
  const own = handlesOf(node, setting.run);
  const telling = own.telling.filter((handle) => !readsText || handle[0]?.by !== 'text');
  const saysText = said.length > 0 && !!nameIn(session, naming.on) && (by === 'text' || !node.act);
  const handles =
    saysText && !readsText
      ? { telling: said, spare: telling, vague: [] }
      : { ...own, telling: [...said, ...telling], spare: [...own.spare, ...own.telling] };
  const [container] =
    naming.in === undefined
      ? []
      : findContainers(
          searchIn(session),
          await wantedBy(session, naming.in),
          await wantedBy(session, naming.on),
        ).filter((scope) => setting.tree.contains(scope, node));
  return (await confirmLocator(session.driver, node, setting, { handles, item: container }))?.locator;
}

function nameIn(session: Session, written: string): string {
  const target = readTarget(session, written);
  return 'name' in target ? (target.name ?? '') : '';
}

/** "Member 3" is gone although "Member 37" is there, provided that "Member 3" itself once was. */
async function isExact(session: Session, naming: Naming, matches: PageNode[]): Promise<boolean> {
  const past = await lastSighting(session, naming);
  return (
    !past ||
    matches.some(
      (node) =>
        node.id === past.node.id || labelOf(node) === labelOf(past.node) || shownText(node) === shownText(past.node),
    )
  );
}

/** The latest earlier page on which the target named exactly one element, by its whole text if it ever did. */
async function lastSighting(session: Session, naming: Naming) {
  const sightings = [];
  for (const { outcome } of session.actions.slice(-20).reverse()) {
    const [node, rival] = await matchesOf(session, naming, outcome.before);
    if (!node || rival) continue;
    const sighting = { node, tree: outcome.before };
    const exact = literalLocator(session, naming.on, true);
    if (
      !exact ||
      query(
        outcome.before,
        [...framePrefix(node, { ...session.setting(), tree: outcome.before }), ...exact],
        session.driver.run,
      ).length > 0
    )
      return sighting;
    sightings.push(sighting);
  }
  return sightings[0];
}

async function absentLocator(session: Session, naming: Naming): Promise<Locator> {
  const past = await lastSighting(session, naming);
  if (!past) return [...(await scopedLiteral(session, naming, false)), { by: 'visible' }];
  return bestLocator(past.node, {
    ...session.setting(containerText(session, naming) || nameIn(session, naming.on)),
    tree: past.tree,
  });
}

async function countChecks(session: Session, naming: Naming, matches: PageNode[], written: string): Promise<Check[]> {
  if (!/^\s*\d+\s*$/.test(written)) throw new HoverError('For count, value is a whole number.');
  const count = Number(written);
  if (matches.length !== count) return [];
  const frame = matches[0] && naming.in === undefined ? framePrefix(matches[0], session.setting()) : [];
  const locators = await Promise.all(
    (count === 0 ? [false] : [true, false]).map((exact) => scopedLiteral(session, naming, exact)),
  );
  const tab = session.driver.tabs.current.index;
  return [...locators, ...locators.map((on): Locator => [...on, { by: 'visible' }])].map((on) => ({
    is: 'count',
    tab,
    count,
    on: [...frame, ...on],
  }));
}

async function failure(session: Session, step: Step): Promise<HoverError> {
  const { is = 'visible', value } = step;
  const { tree } = session.driver;
  const wanted = value === undefined ? is : `${is} ${JSON.stringify(value.slice(0, 300))}`;
  if (is === 'url' || is === 'title') return new PageError(`Expected ${wanted}. ${IF_RIGHT}`, [`${is}: ${tree[is]}`]);
  const naming = { on: step.on ?? '', in: step.in };
  const matches = await matchesOf(session, naming);
  if (matches.length === 0 && is !== 'count') return notFound(session, naming);
  const found = is === 'count' ? `, and there are ${matches.length}` : ', and it is as shown below';
  const texts =
    is === 'text'
      ? matches.map((node) => `text: ${JSON.stringify(session.mask(shownText(node)).slice(0, 500))}`)
      : listed(session, matches);
  return new PageError(`Expected ${wanted} for ${nameOf(naming)}${found}. ${IF_RIGHT}`, texts);
}
