import type { Call, Peer, Step } from '../types.ts';
import { peer as playwrightMcp, selectorOf } from './playwright-mcp.ts';

const quote = (text: string) => JSON.stringify(text);

function statementOf(step: Step) {
  const locator = `page.locator(${quote(selectorOf(step))})`;
  return step.do === 'click' ? `await ${locator}.click();` : `await ${locator}.fill(${quote(step.value)});`;
}

const run = (call: Call, statements: string[]) =>
  call('browser_run_code_unsafe', { code: `async (page) => { ${statements.join(' ')} }` });

/** The same server, with each turn written as one Playwright script that waits for and returns just what is needed. */
export const peer: Peer = {
  ...playwrightMcp,
  name: 'Playwright MCP (tuned scripts)',
  // A script does its own waiting, and the agent needs no copy of the code it has just sent.
  launch: (setting) => ({ args: [...playwrightMcp.launch(setting).args, '--timeout-settle=0', '--codegen=none'] }),
  open: (call, url) => run(call, [`await page.goto(${quote(url)});`, "return page.locator('body').ariaSnapshot();"]),
  perform(call, { steps, thenReads }) {
    const reads = thenReads.map(
      (text) => `await page.getByText(${quote(text)}).filter({ visible: true }).first().ariaSnapshot()`,
    );
    return run(call, [...steps.map(statementOf), `return [${reads.join(', ')}];`]);
  },
};
