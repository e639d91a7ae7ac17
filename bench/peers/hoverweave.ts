import { join } from 'node:path';
import { connectMcp } from '../connection.ts';
import type { Peer, Step } from '../types.ts';

const folder = join(import.meta.dirname, '../..');

const toStep = ({ role, name, within, ...action }: Step) => ({
  ...action,
  on: `${role} ${JSON.stringify(name)}`,
  ...(within && { in: `${within.role} ${JSON.stringify(within.text)}` }),
});

export const peer: Peer = {
  name: 'Hoverweave',
  folder,
  connect: ({ browser, appUrl, cwd }) =>
    connectMcp({
      args: [join(folder, 'dist/hover-mcp.js')],
      cwd,
      env: { HOVER_TARGET: appUrl, HOVER_BROWSER: browser, HOVER_HEADLESS: '1', WEAVETAB_HOME: cwd },
    }),
  drive: (call) => ({
    open: (url) => call('browser_navigate', { url }),
    perform: ({ steps }) => call('browser_act', { steps: steps.map(toStep) }),
    snapshot: () => call('browser_snapshot'),
    find: (text) => call('browser_snapshot', { find: text }),
  }),
};
