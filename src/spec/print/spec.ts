import { AXE_PACKAGE } from '../../flow/probe.ts';
import type { ScriptStep } from '../script.ts';
import { SUPPORT_IMPORT, type SupportRequest, signInFunctionName } from '../support-file.ts';
import { printComment, printString } from './literals.ts';
import { Printer } from './printer.ts';
import { type Group, groupSteps, printGroups } from './steps.ts';

export interface SpecPlan {
  name: string;
  description?: string;
  script: ScriptStep[];
  /** The account that it starts signed in as. */
  as?: string;
  /** The account whose sign-in it is. Its steps then go in the support file, where other specs can use them. */
  signsIn?: string;
  resets: boolean;
  /** It needs more time than Playwright gives a test. */
  slow?: boolean;
}

export interface PrintedSpec {
  /** Not yet formatted. */
  source: string;
  support: SupportRequest;
  groups: Group[];
}

export function printSpec({ name, description, script, as, signsIn, resets, slow }: SpecPlan): PrintedSpec {
  const printer = new Printer();
  const groups = groupSteps(script);
  const printed = printGroups(groups, printer);
  const callsApi = printer.helpers.has('callApi');
  // The specs that use a sign-in do not know that it calls the API.
  const watching = callsApi && signsIn !== undefined ? `${printer.helper('watchCredentials')}(page.context());\n` : '';
  const steps = watching + printed;
  const plainFixtures = [...(resets ? ['freshData'] : []), ...(callsApi && !watching ? ['pageCredentials'] : [])];
  const body = printer.usesUnique
    ? `const unique = Math.random().toString(36).slice(2, 10).padEnd(8, '0');\n\n${steps}`
    : steps;

  const signIn = signsIn === undefined ? undefined : { account: signsIn, body, helpers: [...printer.helpers] };
  const helpers = [...(signIn ? [] : printer.helpers), ...plainFixtures, ...(as === undefined ? [] : ['signedIn'])];
  const account = signsIn ?? as;
  const imported = [...helpers, ...(account === undefined ? [] : [signInFunctionName(account)])].sort((a, b) =>
    a.localeCompare(b, 'en'),
  );
  const fixtures = [...plainFixtures, ...(as === undefined ? [] : [`signedIn(${signInFunctionName(as)})`])];

  const sections = [
    [
      printer.helpers.has('seriousFindings') && `import { AxeBuilder } from '${AXE_PACKAGE}';`,
      `import { ${printer.usesExpect && !signIn ? 'expect, ' : ''}test } from '@playwright/test';`,
      imported.length > 0 && `import { ${imported.join(', ')} } from '${SUPPORT_IMPORT}';`,
    ],
    fixtures.map((fixture) => `test.use(${fixture});`),
    [
      description?.trim() && printComment(description),
      `test(${printString(name)}, async ({ page }) => {\n${slow ? 'test.slow();\n' : ''}${signIn ? `await ${signInFunctionName(signIn.account)}(page);` : body}\n});`,
    ],
  ];
  const source = sections
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
  return { source: `${source}\n`, support: { helpers, signIn }, groups };
}
