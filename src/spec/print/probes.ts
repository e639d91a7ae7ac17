import type { Check } from '../../flow/check.ts';
import { code } from '../../flow/code.ts';
import { locatorCode } from '../../flow/locator.ts';
import { isPattern, showPhrase } from '../../flow/phrase.ts';
import { type ApiCall, type ApiField, callArguments, masksCode, namesMany } from '../../flow/probe.ts';
import { ACCESSIBILITY_LABEL, API_LABEL } from '../../verdict/checks.ts';
import { printString } from './literals.ts';
import type { Printer } from './printer.ts';

/** The statements of a request, a screenshot or a scan. */
export function printProbe(check: Check, printer: Printer): string[] {
  const { request, masks, except = [], name = 'page', on, tab } = check;
  if (request) return printRequest(request, printer.tab(tab), printer);
  const subject = printer.code(on ? locatorCode(on, tab) : code.tab(tab));
  if (masks) {
    const compare = `${printer.expect('view')}.toHaveScreenshot(${printString(`${name}.png`)}, options)`;
    const varying = printer.code(masksCode(masks, tab));
    return [`await ${printer.helper('steadily')}(${subject}, ${varying}, (view, options) => ${compare});`];
  }
  const rules = except.length > 0 ? `, ${printer.code(code.list(except.map(code.value)))}` : '';
  const findings = printer.variable('findings');
  return [
    `const ${findings} = await ${printer.helper('seriousFindings')}(AxeBuilder, ${subject}${rules});`,
    `${printer.expect(`${findings}, ${printString(ACCESSIBILITY_LABEL)}`)}.toEqual([]);`,
  ];
}

function printRequest(request: ApiCall, page: string, printer: Printer): string[] {
  const answer = printer.variable('answer');
  const args = callArguments(request).map((argument) => printer.code(argument));
  const expecting = (subject: string, label: string) =>
    printer.expect(`${answer}.${subject}, ${printString(`${API_LABEL} ${label}`)}`);
  return [
    `const ${answer} = await ${printer.helper('callApi')}(${page}, ${args.join(', ')});`,
    `${expecting('status', 'status')}.toBe(${request.status});`,
    ...request.fields.map((field) => {
      const subject = expecting(`field(${printer.phrase(field.path)})`, `field ${showPhrase(field.path)}`);
      return `${subject}.${matcherFor(field, printer)};`;
    }),
  ];
}

function matcherFor(field: ApiField, printer: Printer): string {
  const { expected } = field;
  const many = namesMany(field);
  if (expected === 'present') return many ? 'not.toEqual([])' : 'toBeDefined()';
  if (expected === 'absent') return many ? 'toEqual([])' : 'toBeUndefined()';
  const value = printer.code(expected);
  if (expected.kind === 'phrase' && isPattern(expected.phrase))
    return `${many ? 'toContainEqual' : 'toEqual'}(expect.stringMatching(${value}))`;
  return `${many ? 'toContain' : 'toBe'}(${value})`;
}
