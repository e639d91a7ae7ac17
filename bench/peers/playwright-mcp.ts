import { join } from 'node:path';
import { CONTAINER_TAGS, withForms } from '../batches.ts';
import { connectMcp, isRoot } from '../connection.ts';
import type { Control, Peer, Setting, Step } from '../types.ts';

const folder = join(import.meta.dirname, 'node_modules/@playwright/mcp');

/** Its tools take a selector in place of a ref, which spares it a snapshot of the whole table. */
export function selectorOf({ role, name, within }: Control) {
  const control = `role=${role}[name=${JSON.stringify(name)}]`;
  return within
    ? `${CONTAINER_TAGS[within.role]}:has(:text-is(${JSON.stringify(within.text)})) >> ${control}`
    : control;
}

const toField = (step: Step & { do: 'fill' }) => ({
  target: selectorOf(step),
  name: step.name,
  type: step.role,
  value: step.value,
});

export function connectWith({ browser, cwd }: Setting, options: string[] = []) {
  const launch = ['--headless', '--isolated', `--executable-path=${browser}`, ...(isRoot ? ['--no-sandbox'] : [])];
  return connectMcp({ args: [join(folder, 'cli.js'), ...launch, ...options], cwd });
}

export const peer: Peer = {
  name: 'Playwright MCP',
  folder,
  connect: connectWith,
  drive: (call) => ({
    open: (url) => call('browser_navigate', { url }),
    async perform({ steps }) {
      let reply = '';
      for (const batch of withForms(steps))
        reply = await (Array.isArray(batch)
          ? call('browser_fill_form', { fields: batch.map(toField) })
          : call('browser_click', { target: selectorOf(batch) }));
      return reply;
    },
    snapshot: () => call('browser_snapshot'),
    find: (text) => call('browser_find', { text, maxResults: 1 }),
  }),
};
