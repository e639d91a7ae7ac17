import { join } from 'node:path';
import type { Control, Peer, Step } from '../types.ts';

const folder = join(import.meta.dirname, '../node_modules/@playwright/mcp');

/** Its tools take a selector in place of a ref, which spares it a snapshot of the whole table. */
export function selectorOf({ role, name, row }: Control) {
  const control = `role=${role}[name=${JSON.stringify(name)}]`;
  return row ? `tr:has(:text-is(${JSON.stringify(row)})) >> ${control}` : control;
}

const toField = (step: Step & { do: 'fill' }) => ({
  target: selectorOf(step),
  name: step.name,
  type: step.role,
  value: step.value,
});

export const peer: Peer = {
  name: 'Playwright MCP',
  folder,
  launch: ({ browser }) => ({
    args: [
      join(folder, 'cli.js'),
      '--headless',
      '--isolated',
      `--executable-path=${browser}`,
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
  }),
  open: (call, url) => call('browser_navigate', { url }),
  async perform(call, { steps }) {
    let reply = '';
    let fields: ReturnType<typeof toField>[] = [];
    for (const [index, step] of steps.entries()) {
      if (step.do === 'click') {
        reply = await call('browser_click', { target: selectorOf(step) });
        continue;
      }
      fields.push(toField(step));
      if (steps[index + 1]?.do === 'fill') continue;
      reply = await call('browser_fill_form', { fields });
      fields = [];
    }
    return reply;
  },
  snapshot: (call) => call('browser_snapshot'),
  find: (call, text) => call('browser_find', { text, maxResults: 1 }),
};
