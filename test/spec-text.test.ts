import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printString } from '../src/spec/print/literals.ts';
import { oneLine } from '../src/wiki/names.ts';
import { criterionTitle, isClaimed, readSpecText } from '../src/wiki/spec-text.ts';

const ASSERTION = "await expect(page.getByText('Paid')).toBeVisible();";
const step = (body, call = 'test.step') => `await ${call}('Criterion 1: It is paid', async () => {\n${body}\n});`;
const spec = (body, call = 'test') => `${call}('pay', async ({ page }) => {\n${body}\n${ASSERTION}\n});`;
const proves = (source) => isClaimed(readSpecText(source).claims, 'It is paid', 1);

test.each([
  spec(step(ASSERTION)),
  spec(step(ASSERTION)).replaceAll("'", '"').replaceAll('\n', '\r\n'),
  spec(step("await expect\n  .soft(page.getByText(/a\\)'/))\n  .not.toBeVisible()")),
  spec(step('expect(await page.title()).toBe(`a`);')),
  spec(`await page.goto('http://x/*'); // it's\nawait page.getByText(/["}]/).click();\n${step(ASSERTION)}`),
  spec(`await test.step('Criterion 1', () => expect(page).toHaveTitle('Paid'));`),
  spec(`await expect(page.getByText('Paid'), 'Criterion 1: It is paid').toBeVisible();`),
  spec(step(ASSERTION).replace('1: It is paid', '7: it is  paid.')),
  spec(`test.skip(browserName === 'webkit', 'later');\nif (done) return;\n${step(ASSERTION)}`),
  spec(`if (isMobile) {\n  test.skip();\n}\nif (done)\n  return;\n${step(ASSERTION)}`),
  `${spec('', 'test.skip')}\n${spec(step(ASSERTION))}`,
  spec(step('expect([200, 201]).toContain(response.status());')),
  spec(step(`expect(\`\${await page.title()}\`).toBe('Paid');`)),
  spec(step("await expect(page.getByRole('alert')).toHaveText('');")),
  spec(step("await expect(page.getByRole('alert')).toHaveText(/^$/);")),
  spec(step("await expect(page.locator('body')).toContainText('Paid');")),
  spec(step("expect(await page.getByText('Paid').isVisible()).toBeTruthy();")),
  spec(step("await expect(page.getByText('Paid').isVisible()).resolves.toBeTruthy();")),
  spec(step('expect(await rows.count()).toBeGreaterThan(0);')),
  spec(step("expect(totals['net']).toBe(totals['gross']);")),
  spec(step('const errors = [];\nwatch(errors);\nexpect(errors).toEqual([]);')),
  spec(step(`if (await banner.isVisible()) await banner.click()\n${ASSERTION}`)),
  spec(step(`if (await banner.isVisible()) {\n${ASSERTION}\n} else {\n${ASSERTION}\n}`)),
])('an assertion counts: %#', (source) => expect(proves(source)).toBe(true));

test.each([
  spec(step('')),
  spec(step(`// ${ASSERTION}`)),
  spec(step(`/* ${ASSERTION} */`)),
  spec(`/* ${step(ASSERTION)} */`),
  spec(step(`console.log("${ASSERTION}");`)),
  spec(step(ASSERTION.replace('await ', ''))),
  spec(step("await expect(page.getByText('Paid'));")),
  spec(step('expect(true).toBe(true);')),
  spec(step(`if (false) ${ASSERTION}`)),
  spec(step(`try {\n${ASSERTION}\n} catch {}`)),
  spec(step(ASSERTION.replace(';', '.catch(() => {});'))),
  spec(`return;\n${step(ASSERTION)}`),
  spec(step(ASSERTION, 'test.step.skip')),
  spec(step(ASSERTION).replace('It is paid', 'Something else')),
  spec("await expect(page.getByText('Criterion 1: It is paid')).toBeVisible();"),
])('a lost assertion does not: %#', (source) => expect(proves(source)).toBe(false));

test.each([
  'expect(1 + 1).toBe(2);',
  "expect(['a'], 'why').toContain('a');",
  'const ok = true;\nexpect(ok).toBe(true);',
  'expect(total).toEqual(total);',
  'expect(isPaid || true).toBeTruthy();',
  "expect(page.getByText('Paid')).toBeTruthy();",
  "const paid = page.getByText('Paid');\nexpect(paid).not.toBeNull();",
  "expect(page.getByText('Paid').isVisible()).toBeDefined();",
  "expect(await page.getByText('Paid').count()).toBeGreaterThanOrEqual(0);",
  "await expect(page.locator('body')).toBeVisible();",
  "await expect(page.getByTestId('total')).toContainText('');",
  'await expect(page).toHaveURL(/.*/);',
  `if (await page.getByText('Paid').isVisible()) ${ASSERTION}`,
  `if ((await page.getByText('Paid').count()) > 0) {\n${ASSERTION}\n}`,
])('an assertion that holds whatever the app does is lost too: %s', (body) => {
  expect(proves(spec(step(body)))).toBe(false);
});

test('a step is not live for starting after the first row of a comment', () => {
  expect(proves(spec(`/*\n${ASSERTION}\n${step(ASSERTION)}\n*/`))).toBe(false);
});

test.each([
  ['test.skip', spec(step(ASSERTION), 'test.skip')],
  ['test.fixme', spec(step(ASSERTION), 'test.fixme')],
  ['test.fail', spec(step(ASSERTION), 'test.fail')],
  ['test.skip', spec(`test.skip();\n${step(ASSERTION)}`)],
  ['test.skip', `test.skip(true, 'later');\n${spec(step(ASSERTION))}`],
  ['test.describe.skip', `test.describe.skip('all', () => {\n${spec(step(ASSERTION))}\n});`],
])('%s is seen, and proves nothing: %#', (skipped, source) => {
  expect(readSpecText(source)).toEqual({ claims: [], skipped });
});

test('a skip in a comment, in a string or under a condition is none', () => {
  const body = `// test.skip();\nawait page.fill('a', 'test.skip()');\nif (isMobile) test.skip();\nif (a) {\ntest.fixme();\n}`;
  expect(readSpecText(spec(body)).skipped).toBeUndefined();
});

test('any criterion reads back from the title that it is printed in', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...'\'"`\\/*{$}()nux0 ') }));
  fc.assert(
    fc.property(text.map(oneLine), fc.integer({ min: 1, max: 30 }), (words, number) => {
      const title = printString(criterionTitle({ number, text: words }));
      const source = spec(`await test.step(${title}, async () => {\n${ASSERTION}\n});`);
      expect(readSpecText(source).claims).toEqual([{ number, text: words }]);
    }),
    { seed: 4, numRuns: 300 },
  );
});
