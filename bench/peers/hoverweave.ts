import { join } from 'node:path';
import type { Peer, Step } from '../types.ts';

const folder = join(import.meta.dirname, '../..');

const toStep = ({ role, name, row, ...action }: Step) => ({
  ...action,
  on: `${role} ${JSON.stringify(name)}`,
  ...(row && { in: `row ${JSON.stringify(row)}` }),
});

export const peer: Peer = {
  name: 'Hoverweave',
  folder,
  launch: ({ browser, appUrl }) => ({
    args: [join(folder, 'dist/hover-mcp.js')],
    env: { HOVER_TARGET: appUrl, HOVER_BROWSER: browser, HOVER_HEADLESS: '1' },
  }),
  open: (call, url) => call('browser_navigate', { url }),
  perform: (call, { steps }) => call('browser_act', { steps: steps.map(toStep) }),
  snapshot: (call) => call('browser_snapshot'),
  find: (call, text) => call('browser_snapshot', { find: text }),
};
