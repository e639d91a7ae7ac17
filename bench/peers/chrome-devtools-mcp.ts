import { join } from 'node:path';
import { withForms } from '../batches.ts';
import { connectMcp, isRoot } from '../connection.ts';
import type { Control, Peer } from '../types.ts';

const folder = join(import.meta.dirname, 'node_modules/chrome-devtools-mcp');

/** The control's uid in a snapshot: the first one after its row's text, since rows themselves are left out. */
function uidIn(snapshot: string, { role, name, within }: Control): string | undefined {
  const start = within ? snapshot.indexOf(JSON.stringify(within.text)) : 0;
  // Chrome names a control by its text as styled, perhaps in capitals.
  const wanted = ` ${role} ${JSON.stringify(name)}`.toLowerCase();
  const lines = start < 0 ? [] : snapshot.slice(start).split('\n');
  const line = lines.find((each) => each.toLowerCase().includes(wanted));
  return line && /uid=(\S+)/.exec(line)?.[1];
}

export const peer: Peer = {
  name: 'Chrome DevTools MCP',
  folder,
  connect: ({ browser, cwd }) =>
    connectMcp({
      args: [
        join(folder, 'out/Default/gen/src/bin/chrome-devtools-mcp.js'),
        ...['--headless', '--isolated', `--executablePath=${browser}`, '--viewport=1280x720', '--no-page-id-routing'],
        ...['--no-usage-statistics', '--no-performance-crux', ...(isRoot ? ['--chromeArg=--no-sandbox'] : [])],
      ],
      cwd,
      env: { CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1', CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
    }),
  drive(call) {
    let latest = '';
    const look = async (tool: string, args?: Record<string, unknown>) => {
      latest = await call(tool, args);
      return latest;
    };
    const waitFor = (text: string) => look('wait_for', { text: [text], visible: true });
    async function uidOf(control: Control) {
      if (!uidIn(latest, control)) await waitFor(control.within?.text ?? control.name);
      return uidIn(latest, control);
    }

    return {
      async open(url, [text]) {
        const reply = await call('navigate_page', { url });
        return text === undefined ? reply : waitFor(text);
      },
      async perform({ steps, thenReads }) {
        const batches = withForms(steps);
        for (const [index, batch] of batches.entries()) {
          if (Array.isArray(batch)) {
            const elements = [];
            for (const field of batch) elements.push({ uid: await uidOf(field), value: field.value });
            await call('fill_form', { elements });
            continue;
          }
          // A snapshot comes along with a click only when the agent needs one next.
          const [next] = batches.slice(index + 1).flat();
          const uid = await uidOf(batch);
          await (next && uidIn(latest, next) ? call('click', { uid }) : look('click', { uid, includeSnapshot: true }));
        }
        const unseen = thenReads.find((text) => !latest.includes(text));
        return unseen === undefined ? latest : waitFor(unseen);
      },
      snapshot: () => look('take_snapshot'),
      find: waitFor,
    };
  },
};
