import type { Peer, Step } from '../types.ts';
import { connectWith, peer as playwrightMcp, selectorOf } from './playwright-mcp.ts';

const quote = (text: string) => JSON.stringify(text);
const shown = (text: string) => `page.getByText(${quote(text)}).filter({ visible: true }).first()`;

function statementOf(step: Step) {
  const locator = `page.locator(${quote(selectorOf(step))})`;
  return step.do === 'click' ? `await ${locator}.click();` : `await ${locator}.fill(${quote(step.value)});`;
}

/** The same server, with each turn written as one Playwright script that waits for and returns just what is needed. */
export const peer: Peer = {
  ...playwrightMcp,
  name: 'Playwright MCP (tuned scripts)',
  // A script does its own waiting, and the agent needs no copy of the code it has just sent.
  connect: (setting) => connectWith(setting, ['--timeout-settle=0', '--codegen=none']),
  drive(call) {
    const run = (statements: string[]) =>
      call('browser_run_code_unsafe', { code: `async (page) => { ${statements.join(' ')} }` });
    return {
      ...playwrightMcp.drive(call),
      open: (url, reads) =>
        run([
          `await page.goto(${quote(url)});`,
          ...reads.slice(0, 1).map((text) => `await ${shown(text)}.waitFor();`),
          "return page.locator('body').ariaSnapshot();",
        ]),
      perform({ steps, thenReads }) {
        const reads = thenReads.map((text) => `await ${shown(text)}.ariaSnapshot()`);
        return run([...steps.map(statementOf), `return [${reads.join(', ')}];`]);
      },
    };
  },
};
