import { ACCESS_LABEL, clip, printComment, printString, signInFunctionName } from 'hoverweave/plugin-kit';
import { restoreLookalikes, ValuePrinter } from './calls.ts';
import type { PlannedTest } from './plan.ts';

const nameOf = (account: string | null) => account ?? 'someone signed out';

/** Its ending keeps it apart from keywords, helpers and the other variables. */
const callerName = (account: string | null) =>
  account === null ? 'signedOut' : signInFunctionName(account).replace('signIn', 'as');

function titleOf({ data, actor, others, asserts }: PlannedTest): string {
  if (asserts.kind === 'status') return data.label;
  const who = new Intl.ListFormat('en').format(others.map(nameOf));
  return `${who} cannot ${asserts.kind === 'read' ? 'read' : 'change'} ${actor}'s data: ${data.label}`;
}

function printTest(planned: PlannedTest, title: string, helpers: Set<string>): string {
  const { data, actor, others, asserts, hole } = planned;
  const use = (helper: string) => (helpers.add(helper) ? helper : '');
  // A noun that is also a secret, as `admin` may be, has been masked.
  const nouns = data.variables.map((noun) => (/^[a-z]+$/.test(noun) ? noun : ''));
  const variable = (index: number) => {
    const noun = nouns[index] ?? '';
    const twins = nouns.slice(0, index).filter((other) => other === noun).length;
    return `${noun ? `${noun}Id` : 'id'}${twins > 0 ? twins + 1 : ''}`;
  };
  const print = new ValuePrinter(variable);
  const lines = [actor, ...others].map((account) => {
    const signIn = account === null ? '' : `, signIn: ${use(signInFunctionName(account))}`;
    const token = account !== null && data.token ? `, token: ${print.value(data.token)}` : '';
    return `const ${callerName(account)} = await ${use('apiCaller')}(browser, { baseURL${signIn}${token} });`;
  });
  const owner = callerName(actor);
  for (const [step, { call, finds }] of data.preparations.entries()) {
    const asking = `await ${owner}.own(${print.call(call)})`;
    const answer = finds.length === 1 ? asking : `answer${step + 1}`;
    if (finds.length !== 1) lines.push(finds.length === 0 ? `${asking};` : `const ${answer} = ${asking};`);
    for (const { index, path, usual } of finds) {
      const rest = [path, ...(usual === undefined ? [] : [usual])].map((text) => print.text(text)).join(', ');
      lines.push(`const ${variable(index)} = ${use('idFrom')}(${answer}, ${rest});`);
    }
  }
  lines.push(`const call: ${use('ApiCall')} = [${print.call(data.call)}];`, '');
  const message = (text: string) =>
    printString(`${ACCESS_LABEL}: ${text.replace(/\s+/g, ' ')}. This stays red until the app is fixed.`);
  if (asserts.kind === 'status') {
    lines.push(`expect((await ${owner}.send(...call)).status, ${message(data.label)}).toBe(${asserts.status});`);
  } else if (asserts.kind === 'read') {
    lines.push(`const own = await ${owner}.own(...call);`, `const marks = ${print.value(data.marks)};`);
    for (const other of others) {
      const said = message(`${nameOf(other)} can read ${actor}'s data`);
      lines.push(
        `expect(${use('leakedData')}(own, await ${callerName(other)}.send(...call), marks), ${said}).toEqual([]);`,
      );
    }
  } else {
    for (const other of others) {
      const said = message(`${nameOf(other)} can change ${actor}'s data`);
      lines.push(`expect(${use('isRefusal')}(await ${callerName(other)}.send(...call)), ${said}).toBe(true);`);
    }
    lines.push('// The refusals count only if the call works for its owner.', `await ${owner}.own(...call);`);
  }
  if (print.usesSecret) use('secret');
  const comment = hole ? `${printComment(`Red when it was saved. ${hole}`)}\n` : '';
  return `${comment}test(${printString(title)}, async ({ browser, baseURL }) => {\n${lines.join('\n')}\n});`;
}

export function printSpec(
  name: string,
  description: string,
  tests: PlannedTest[],
): { source: string; helpers: string[] } {
  const used = new Set(['closeCallers']);
  const titles = new Map<string, number>();
  const bodies = tests.map((planned) => {
    const title = clip(titleOf(planned), 200);
    titles.set(title, (titles.get(title) ?? 0) + 1);
    return printTest(planned, titles.get(title) === 1 ? title : `${title} (${titles.get(title)})`, used);
  });
  const helpers = [...used].sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1));
  const header = [
    description,
    'These tests assert the secure behaviour. One that finds a hole is red until the hole is fixed.',
    'Fix the app, and do not change what they expect.',
  ];
  const source = `${printComment(header.join('\n'))}
import { expect, test } from '@playwright/test';
import { ${helpers.map((helper) => (helper === 'ApiCall' ? 'type ApiCall' : helper)).join(', ')} } from './hover-support.js';

test.describe(${printString(`security: ${name}`)}, () => {
// A test may sign in several accounts.
test.describe.configure({ timeout: 120_000 });
test.afterAll(closeCallers);

${bodies.join('\n\n')}
});
`;
  return { source: restoreLookalikes(source), helpers };
}
