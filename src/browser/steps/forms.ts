import { isField, type PageNode, TOGGLE_ROLES } from '../../flow/page-node.ts';
import { fill, phraseOf } from '../../flow/phrase.ts';
import { tidy } from '../../flow/text.ts';
import { HoverError } from '../../project/errors.ts';
import { PageError } from '../errors.ts';
import { findMatches } from '../locate/match.ts';
import type { Session } from '../session.ts';
import { labelOf } from '../tree/node-text.ts';
import { type PageTree, walk } from '../tree/page-tree.ts';
import { query } from '../tree/query.ts';
import { newTexts } from '../view/changes.ts';
import { type Aim, aim, aimAt, pointerTarget } from './aim.ts';
import { findOne, listed, type Naming, nameOf, searchIn } from './find.ts';
import { addressOf, asSecret, assertMayReceive, readValue, uploadPath } from './values.ts';

type Valued = Naming & { value: string };

const PICKED_TYPES = /^(date|time|datetime-local|month|week|color|range)$/;

/** The control that a label, a wrapper or a text inside a control stands for. */
function controlFor(tree: PageTree, node: PageNode, fits: (node: PageNode) => unknown): PageNode | undefined {
  const label = tree.closest(node, (above) => above.labelOf !== undefined);
  const inside = [...walk(node)].filter(fits);
  return [tree.closest(node, fits), tree.get(label?.labelOf), inside.length === 1 ? inside[0] : undefined].find(
    (found) => found && fits(found),
  );
}

function requiring(session: Session, fits: (node: PageNode) => unknown, problem: string) {
  return (node: PageNode) => {
    const control = controlFor(session.driver.tree, node, fits);
    if (control) return control;
    throw new PageError(problem, listed(session, [node]));
  };
}

function actOn(session: Session, { node, ...where }: Aim, action: Omit<Parameters<Session['act']>[0], 'tab'>) {
  return session.act({ ...action, ...where }, { on: node.id });
}

export async function enterText(session: Session, verb: 'fill' | 'type', step: Valued): Promise<void> {
  const { driver } = session;
  const typed = readValue(driver, step.value);
  const editable = requiring(
    session,
    (node) => node.act === 'edit',
    'It cannot be typed into. Name a text field; for a list of options, use select.',
  );
  const retarget =
    verb === 'fill'
      ? editable
      : (node: PageNode) => controlFor(driver.tree, node, (field) => field.act === 'edit') ?? node;
  const target = await aim(session, step, { retarget });
  if (target.node.readOnly)
    throw new PageError('It is read-only. It may open a picker when clicked.', listed(session, [target.node]));
  assertMayReceive(driver, step.value, addressOf(driver, target.node));
  const text = fill(typed, driver.run.bindings);
  let value = typed;
  if (target.node.password) value = await asSecret(driver, step.value);
  else if (verb === 'fill' && PICKED_TYPES.test(target.node.attributes?.type ?? ''))
    value = [await asPicked(session, target, text)];
  const { outcome } = await actOn(session, target, { do: verb, value });
  const kept = outcome.after.get(target.node.id)?.value;
  if (kept !== undefined && kept === target.node.value && tidy(kept) !== tidy(text) && !driver.tabs.withDialog)
    session.notes.push(`${nameOf(step)} holds what it held before: the page did not keep the value.`);
}

/** A value as a date, range or colour field spells it. Given one that it cannot read, such a field silently takes another. */
async function asPicked({ driver }: Session, { on }: Aim, text: string): Promise<string> {
  const trying = driver
    .locate(on)
    .evaluate((field, value) => Object.assign(field.cloneNode(), { value }).value, text.trim());
  const taken = await driver.tabs.attend(trying);
  const plain = (value: string) =>
    value
      .trim()
      .toLowerCase()
      .replace(' ', 't')
      .replace(/(\d\d:\d\d):00$/, '$1');
  if (plain(taken) === plain(text) || (taken && Number(taken) === Number.parseFloat(text))) return taken;
  throw new HoverError(
    'The field does not take that value. Write a date as 2027-01-31, a time as 13:45, both as 2027-01-31T13:45, a colour as #00ff00, and a range as one of its steps.',
  );
}

export async function toggle(session: Session, verb: 'check' | 'uncheck', step: Naming): Promise<void> {
  const { driver } = session;
  const wanted = verb === 'check';
  const toggleFor = requiring(
    session,
    (node) => TOGGLE_ROLES.has(node.role ?? ''),
    'It is not a checkbox, radio or switch. Use click.',
  );
  let control: PageNode | undefined;
  const retarget = (node: PageNode) => {
    control = toggleFor(node);
    if (control.disabled) throw new PageError('It is disabled. Do first what enables it.', listed(session, [control]));
    if (!wanted && control.role === 'radio' && control.checked)
      throw new HoverError('A radio cannot be unchecked. Check another one of its group.');
    return pointerTarget(session, control);
  };
  const isSo = toggleFor(await findOne(session, step)).checked === wanted;
  const target = await aim(session, step, { pointing: !isSo, retarget });
  const { node, ...where } = target;
  if (isSo) return void (await actOn(session, target, { do: verb }));

  // Playwright's check() fails, or clicks again, when the box flips late or leaves the page. Then the spec says click().
  let flippedAtOnce = false;
  session.assertRoom();
  const outcome = await driver.act({ do: 'click', ...where }, async () => {
    const states = await driver
      .locate(where.on)
      .evaluateAll(checkedStates)
      .catch(() => []);
    flippedAtOnce = states.join() === `${wanted}`;
  });
  const stayed = query(outcome.after, where.on, driver.run)[0]?.id === node.id;
  session.record({
    action: { do: flippedAtOnce && stayed ? verb : 'click', ...where },
    outcome,
    targets: { on: node.id },
  });
  const now = outcome.after.get(control?.id);
  if (stayed && now && now.checked === control?.checked && !driver.tabs.withDialog)
    throw new PageError(
      `It was clicked, and is still ${wanted ? 'unchecked' : 'checked'}. The click is recorded.`,
      listed(session, [now]),
    );
}

/** Runs in the page. */
function checkedStates(elements: Element[]): (boolean | string | null)[] {
  return elements.map((element) => {
    const control = element.matches('input, [aria-checked]') ? element : (element.closest('label')?.control ?? element);
    return control instanceof HTMLInputElement ? control.checked : control.ariaChecked;
  });
}

export async function select(session: Session, step: Valued): Promise<void> {
  const { driver } = session;
  const wanted = fill(readValue(driver, step.value), driver.run.bindings);
  const named = await findOne(session, step);
  const control = controlFor(driver.tree, named, (node) => isField(node) || node.role === 'listbox') ?? named;
  if (!control.options) return selectDrawn(session, step, control, wanted);

  const label = pickOption(control.options, wanted);
  if (label === undefined)
    throw new PageError('It has no such option. These are its options.', [
      control.options
        .slice(0, 50)
        .map(([text]) => JSON.stringify(text))
        .join(', '),
    ]);
  const target = await aim(session, step, {
    retarget: (node) => controlFor(driver.tree, node, (field) => field.options) ?? node,
  });
  await actOn(session, target, { do: 'select', value: phraseOf(label, driver.run.bindings) });
}

/** The label that picks the option, or its value where two options share a label. */
export function pickOption(options: NonNullable<PageNode['options']>, wanted: string): string | undefined {
  const text = tidy(wanted);
  const partial = options.filter(([label]) => label.toLowerCase().includes(text.toLowerCase()));
  const option =
    options.find(([label]) => tidy(label) === text) ??
    options.find(([, value]) => value === wanted) ??
    options.find(([label]) => label.toLowerCase() === text.toLowerCase()) ??
    (partial.length === 1 ? partial[0] : undefined);
  if (!option) return undefined;
  const [label, value, disabled] = option;
  if (disabled) throw new HoverError('That option is disabled. Choose another, or do first what enables it.');
  return options.find((other) => other.includes(label)) === option ? label : value;
}

/** A select that the page draws itself is opened and its option clicked, as a person would. */
async function selectDrawn(session: Session, step: Valued, control: PageNode, wanted: string): Promise<void> {
  const { driver } = session;
  const closed = driver.tree;
  const open = control.role === 'listbox' || control.states?.['aria-expanded'] === 'true';
  const find = () => optionsOf(session, control, open ? undefined : closed, wanted);
  if (!open)
    await actOn(
      session,
      await aim(session, step, { pointing: true, retarget: (node) => pointerTarget(session, node) }),
      { do: 'click', selecting: 'open' },
    );
  if (find().matches.length === 0 && control.act === 'edit' && !control.readOnly)
    await enterText(session, 'fill', step);
  await driver.eventually(() => find().matches[0], 2500);

  const { matches, all } = find();
  const [option] = matches;
  if (!option || matches.length > 1) {
    const problem = option
      ? 'Several of its options match. Click one by its ref.'
      : 'It shows no such option. It is open now: click an option, or scroll to one.';
    throw new PageError(problem, listed(session, option ? matches : all));
  }
  const target = await aimAt(session, pointerTarget(session, option), { pointing: true });
  if (!target) throw new HoverError('The option left the page before it could be clicked. Try again.');
  await actOn(session, target, { do: 'click', selecting: 'option' });
}

function optionsOf(session: Session, control: PageNode, closed: PageTree | undefined, wanted: string) {
  const { tree } = session.driver;
  const { 'aria-controls': controls, 'aria-owns': owns } = tree.get(control.id)?.attributes ?? {};
  const listIds = `${controls ?? ''} ${owns ?? ''}`.split(' ').filter(Boolean);
  const lists = tree.nodes.filter((node) => node.id === control.id || listIds.includes(node.attributes?.id ?? ''));
  const isOption = (node: PageNode) =>
    /^(option|menuitem|menuitemradio|treeitem)$/.test(node.role ?? '') && !node.boxless;
  const pools = [
    lists.flatMap((list) => tree.subtreeOf(list)).filter(isOption),
    tree.nodes.filter((node) => isOption(node) && !closed?.get(node.id)),
    closed ? newTexts(closed, tree) : [],
  ];
  for (const all of pools) {
    const container = { by: 'ids', ids: all.map(({ id }) => id) } as const;
    const named = all.filter((node) => labelOf(node) === tidy(wanted) || node.attributes?.['data-value'] === wanted);
    const matches =
      named.length > 0
        ? named
        : findMatches(searchIn(session), { by: 'text', name: wanted }, container).map(
            (node) => tree.closest(node, isOption) ?? node,
          );
    if (matches.length > 0) return { matches, all };
  }
  return { matches: [], all: pools.find((pool) => pool.length > 0) ?? [] };
}

export async function upload(session: Session, step: Valued): Promise<void> {
  const { driver } = session;
  const value = [uploadPath(driver.project.root, step.value)];
  const inputFor = (node: PageNode) =>
    node.act && node.role && node.tag !== 'input'
      ? undefined
      : controlFor(driver.tree, node, (input) => input.attributes?.type === 'file');
  const named = await findOne(session, step);
  const direct = inputFor(named) !== undefined;
  const target = await aim(session, step, {
    pointing: !direct,
    retarget: (node) => inputFor(node) ?? pointerTarget(session, node),
  });
  await actOn(session, target, { do: direct ? 'upload' : 'chooseFile', value });
}
