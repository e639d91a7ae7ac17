import { type Action, actionCode, isInput, revealCode } from '../../flow/action.ts';
import { isProbe } from '../../flow/check.ts';
import { code } from '../../flow/code.ts';
import { type Locator, locatorCode } from '../../flow/locator.ts';
import { isPattern } from '../../flow/phrase.ts';
import { describeAction, describeCheck, describeLocator } from '../../flow/wording.ts';
import { criterionTitle } from '../../wiki/spec-text.ts';
import type { ScriptStep } from '../script.ts';
import { printString } from './literals.ts';
import type { Printer } from './printer.ts';
import { printProbe } from './probes.ts';

/** The steps that make one `test.step`: an action, the typing that leads up to it, and the assertions that follow. */
export interface Group {
  title: string;
  steps: ScriptStep[];
}

/** Where the role would read badly, or is a reserved word. */
const ROLE_NOUNS: Record<string, string> = { listitem: 'item', switch: 'toggle' };

export function groupSteps(script: ScriptStep[]): Group[] {
  const groups: ScriptStep[][] = [];
  for (const step of script) {
    const last = groups.at(-1);
    const leadsUp = last?.every(
      ({ action, checks, dialogs, response, popup }) =>
        action &&
        (isInput(action) || action.do === 'hover' || (action.do === 'click' && picksFromMenu(step.action))) &&
        checks.length === 0 &&
        !dialogs &&
        !response &&
        popup === undefined,
    );
    // A criterion's step holds its own assertions and no others, so that lint sees when they are gone.
    const isApart = step.criterion?.number !== last?.[0]?.criterion?.number;
    const standsAlone = !step.criterion && [step, ...(last ?? [])].some(({ checks }) => checks.some(isProbe));
    if (last && !isApart && !standsAlone && (!step.action || leadsUp)) last.push(step);
    else groups.push([step]);
  }
  return groups.map((steps) => ({ title: titleOf(steps), steps }));
}

function picksFromMenu(action: Action | undefined): boolean {
  const part = action?.do === 'click' && action.on?.at(-1);
  return !!part && part.by === 'role' && part.role.startsWith('menuitem');
}

function titleOf(steps: ScriptStep[]): string {
  if (steps[0]?.criterion) return criterionTitle(steps[0].criterion);
  const actions = steps.flatMap(({ action }) => action ?? []);
  const last = actions.at(-1);
  if (!last) return `Expect that ${steps.flatMap(({ checks }) => checks.map(describeCheck))[0]}`;
  const inputs = actions.flatMap((action, index) => {
    const opener = actions[index - 1]?.selecting === 'open' && actions[index - 1]?.on;
    if (action.selecting !== 'option') return isInput(action) && !action.selecting ? [describeAction(action)] : [];
    return [`Select ${describeLocator(action.on?.slice(-1) ?? [])}${opener ? ` in ${describeLocator(opener)}` : ''}`];
  });
  const menu = picksFromMenu(last) && actions.find((action) => action !== last && !isInput(action))?.on;
  const closing = menu
    ? `Choose ${describeLocator(last.on?.slice(-1) ?? [])} under ${describeLocator(menu)}`
    : describeAction(last.do === 'press' && inputs.length > 0 ? { ...last, on: undefined } : last);
  const sending = isInput(last) && inputs.length > 0 ? [] : [closing];
  const [first, second] =
    inputs.length + sending.length > 2 ? ['Fill in the form', ...sending] : [...inputs, ...sending];
  if (!second) return `${first}`;
  const rest = first?.startsWith('Fill in ') ? second.replace(/^Fill in /, '') : second;
  return `${first} and ${rest.replace(/^[A-Z]/, (letter) => letter.toLowerCase())}`;
}

export function printGroups(groups: Group[], printer: Printer): string {
  const tabsUsed = (later: Group[]) =>
    later.flatMap(({ steps }) => steps.flatMap(({ action, checks }) => [action?.tab, ...checks.map(({ tab }) => tab)]));
  return groups
    .map(({ title, steps }, index) => {
      printer.aliases.clear();
      printer.variables.clear();
      const popup = steps.find((step) => step.popup !== undefined)?.popup;
      const isNeeded = (from: number) => popup !== undefined && tabsUsed(groups.slice(from)).includes(popup);
      const lines = [
        ...aliasLines(steps, printer),
        ...steps.flatMap((step) => printStep(step, printer, isNeeded(index))),
      ];
      const kept = popup !== undefined && isNeeded(index + 1) ? printer.tab(popup) : undefined;
      const call = `await test.step(${printString(title)}, async () => {\n${[...lines, ...(kept ? [`return ${kept};`] : [])].join('\n')}\n});`;
      return kept ? `const ${kept} = ${call}` : call;
    })
    .join('\n\n');
}

/** A row or a frame gets a variable, and so does any container that a step names more than once. */
function aliasLines(steps: ScriptStep[], printer: Printer): string[] {
  const opened = steps.map(({ popup }) => popup);
  const uses = steps.flatMap(({ action, before, checks }) => [
    ...(action ? [action.reveal, action.on, action.to].map((on) => ({ on, tab: action.tab })) : []),
    ...before,
    ...checks,
  ]);
  const lines: string[] = [];
  const taken = new Map<string, number>();
  for (const ends of [['frame'], ['having', 'containing', 'parent'], ['role']]) {
    const prefixes = uses.flatMap(({ on = [], tab }) => {
      // A role is a container's when another search follows it.
      const isEnd = ({ by }: Locator[number], index: number) =>
        ends.includes(by) && (by !== 'role' || /^(role|text|label|placeholder|css)$/.test(on[index + 1]?.by ?? ''));
      const prefix = on.slice(0, on.findLastIndex(isEnd) + 1);
      return prefix.length > 0 && !opened.includes(tab)
        ? [
            {
              prefix,
              isLong: prefix.at(-1)?.by !== 'parent' && prefix.at(-1)?.by !== 'role',
              text: printer.code(locatorCode(prefix, tab)),
            },
          ]
        : [];
    });
    for (const { prefix, text, isLong } of prefixes) {
      const isShared = prefixes.filter((other) => other.text === text).length > 1;
      if (printer.aliases.has(text) || !(isShared || isLong)) continue;
      const noun = nounFor(prefix);
      taken.set(noun, (taken.get(noun) ?? 0) + 1);
      const name = taken.get(noun) === 1 ? noun : `${noun}${taken.get(noun)}`;
      printer.aliases.set(text, name);
      lines.push(`const ${name} = ${text};`);
    }
  }
  return lines;
}

function nounFor(prefix: Locator): string {
  if (prefix.at(-1)?.by === 'frame') return 'frame';
  const kind = prefix.findLast((part) => part.by === 'role' || part.by === 'css');
  if (kind?.by === 'role' && prefix.at(-1)?.by !== 'parent') return ROLE_NOUNS[kind.role] ?? kind.role;
  if (prefix.at(-1)?.by === 'parent') return 'container';
  if (kind?.by !== 'css') return 'item';
  return kind.tag === 'tr'
    ? 'row'
    : (/\b(card|tile|panel|section|form|field)$/.exec(kind.className ?? kind.tag ?? '')?.[1] ?? 'item');
}

export function printStep(step: ScriptStep, printer: Printer, namesPopup: boolean): string[] {
  const checks = (list: ScriptStep['checks']) =>
    list.flatMap((check) => (isProbe(check) ? printProbe(check, printer) : printer.check(check)));
  return [
    ...checks(step.before),
    ...(step.action ? printAction(step, step.action, printer, namesPopup) : []),
    ...checks(step.checks),
  ];
}

function printAction(step: ScriptStep, action: Action, printer: Printer, namesPopup: boolean): string[] {
  const page = printer.tab(action.tab);
  const lines: string[] = [];
  const afterwards: string[] = [];
  /** Events to listen for before the action starts, by the variable that each is given to. */
  const events: [variable: string, waiting: string][] = [];
  const reveal = revealCode(action);
  if (reveal) lines.push(`await ${printer.code(reveal)};`);

  if (action.answers && step.dialogs) {
    const answers = action.answers.map((answer) =>
      typeof answer === 'boolean' ? `${answer}` : printer.phrase(answer),
    );
    lines.push(`const dialogs = ${printer.helper('answerDialogs')}(${page}, ${answers.join(', ')});`);
    const messages = step.dialogs.map((message) =>
      isPattern(message) ? `expect.stringMatching(${printer.phrase(message)})` : printer.phrase(message),
    );
    afterwards.push(`${printer.expect('await dialogs')}.toEqual([${messages.join(', ')}]);`);
  }
  if (step.download) {
    events.push(['download', `${page}.waitForEvent('download')`]);
    afterwards.push(
      `${printer.expect('download.suggestedFilename()')}.${isPattern(step.download) ? 'toMatch' : 'toBe'}(${printer.phrase(step.download)});`,
    );
  }
  if (step.response) {
    const { method, path } = step.response;
    const pathname = 'new URL(answer.url()).pathname';
    const isPath = isPattern(path)
      ? `${printer.phrase(path)}.test(${pathname})`
      : `${pathname} === ${printer.phrase(path)}`;
    events.push([
      'response',
      `${page}.waitForResponse((answer) => answer.request().method() === ${printString(method)} && ${isPath})`,
    ]);
    afterwards.push(`${printer.expect('response.ok()')}.toBe(true);`);
  }
  if (step.popup !== undefined)
    events.push([namesPopup ? printer.tab(step.popup) : '', `${page}.waitForEvent('popup')`]);

  const settling = (work: string) =>
    step.settles && step.popup === undefined ? `${printer.helper('settled')}(${page}, () => ${work})` : work;
  let work = printer.code(actionCode(action));
  if (action.do === 'chooseFile') {
    lines.push(`const [chooser] = await Promise.all([${page}.waitForEvent('filechooser'), ${work}]);`);
    work = `chooser.setFiles(${printer.code(code.helper('projectFile', code.phrase(action.value ?? [])))})`;
  }
  const variables = events.map(([variable]) => variable).filter(Boolean);
  const all =
    events.length > 0
      ? `Promise.all([${[...events.map(([, waiting]) => waiting), settling(work)].join(', ')}])`
      : settling(work);
  lines.push(variables.length > 0 ? `const [${variables.join(', ')}] = await ${all};` : `await ${all};`);
  if (step.settles && step.popup !== undefined && namesPopup)
    afterwards.push(`await ${printer.tab(step.popup)}.waitForLoadState();`);
  return [...lines, ...afterwards];
}
