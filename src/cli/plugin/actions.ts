import { relative } from 'node:path';
import { Home, printable } from '../../plugins/home.ts';
import { type Added, addPlugin, approvePlugin, findInstalled, removePlugin } from '../../plugins/install/add.ts';
import { scaffold } from '../../plugins/install/scaffold.ts';
import { loadInstalled, readInstalled } from '../../plugins/installed.ts';
import { askForResult } from '../../plugins/intercept.ts';
import { pluginLog } from '../../plugins/log.ts';
import { merge } from '../../plugins/merge.ts';
import { NOTHING, type Offer } from '../../plugins/offer.ts';
import type { PluginRecord } from '../../plugins/record.ts';
import { HoverError } from '../../project/errors.ts';
import { findRoot } from '../../project/root.ts';
import { textOf } from '../../tools/result.ts';
import { BUILT_IN } from '../../tools/served.ts';
import { askApproval } from './approval.ts';

const LONGEST_COMMAND = 600_000;

const home = new Home();
const print = (lines: string[]) => console.log(printable(lines.join('\n')));
const surroundings = (write: (line: string) => void) => ({
  home,
  root: findRoot(process.cwd()),
  log: pluginLog(write),
  onChange() {},
});

// Exiting, unlike dying, lets an add that is under way clear up.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130));

export function init(name: string): void {
  const folder = relative(process.cwd(), scaffold(name)) || '.';
  print([`Made ${folder}. Next:`, `  cd ${folder}`, '  npm install', '  npm test', '  weavetab plugin add .']);
}

export async function add(source: string, { yes = false, registry }: { yes?: boolean; registry?: string }) {
  report('Added', await addPlugin(source, { home, registry, approve: askApproval(yes) }));
}

export async function approve(name: string, { yes = false }) {
  report('Approved', await approvePlugin(name, { home, approve: askApproval(yes) }));
}

function report(done: string, { manifest: { name, version }, offer }: Added): void {
  print([
    `${done} ${name} ${version}. Running servers pick it up with their next call.`,
    ...offered(offer),
    `  settings: ${home.configFile(name)}`,
    ...offer.skipped.map(({ why }) => `  warning: ${why}`),
  ]);
}

function offered({ tools, overrides, removes, hooks, prompts, resources, commands }: Offer): string[] {
  const kinds = { tools, overrides, removes, hooks, prompts, resources, commands };
  return Object.entries(kinds).flatMap(([kind, items]) => {
    const names = items.map((item) => (typeof item === 'string' ? item : item.name));
    return names.length > 0 ? [`  ${kind}: ${names.join(', ')}`] : [];
  });
}

export async function list({ json = false }) {
  const around = surroundings(() => {});
  const loaded = await Promise.all(
    (await readInstalled(home)).map(async (entry) => ({ entry, record: await loadInstalled(entry, around) })),
  );
  const { clashes } = merge(
    BUILT_IN,
    loaded.map(({ record }) => record),
  );
  await Promise.all(loaded.map(({ record }) => record.tools?.stop()));
  const plugins = loaded.map(({ entry: { name, from, folder, approved }, record: { version, off, tools } }) => {
    const offer = tools?.offer ?? NOTHING;
    const skipped = [
      ...offer.skipped.map(({ why }) => why),
      ...clashes.flatMap(([plugin, why]) => (plugin === name ? why : [])),
    ];
    const status = off ? 'off' : tools?.fault ? 'failing' : 'on';
    const problems = [off ?? tools?.fault ?? [], skipped].flat();
    return { name, version, status, from, folder, permissions: approved, offer, problems };
  });

  if (json) {
    const plain = plugins.map(({ offer, ...plugin }) => ({ ...plugin, tools: offer.tools.map(({ name }) => name) }));
    console.log(JSON.stringify({ version: 1, plugins: plain }, null, 2));
  } else if (plugins.length === 0)
    print(['No plugins are installed. Add one with: weavetab plugin add <npm name or folder>']);
  else
    print(
      plugins.flatMap(({ name, version, status, from, permissions, offer, problems }) => [
        `${name}${version ? ` ${version}` : ''} (${status})`,
        `  from: ${from}`,
        ...offered(offer),
        `  permissions: ${permissions.join(', ') || 'none'}`,
        ...problems.map((problem) => `  problem: ${problem}`),
      ]),
    );
}

export async function remove(wanted: string, { purge = false }) {
  const name = await removePlugin(home, wanted, { purge });
  print([
    purge
      ? `Removed ${name} and its data.`
      : `Removed ${name}. Its data stays in ${home.dataFolder(name)}; --purge deletes it.`,
  ]);
}

export async function run(wanted: string, name: string, args: string[]) {
  const record: PluginRecord = await loadInstalled(await findInstalled(home, wanted), surroundings(console.error));
  const plugin = record.tools;
  if (!plugin) throw new HoverError(`${record.name} is off.`);
  try {
    await plugin.start();
    const { commands, skipped } = plugin.offer;
    if (!commands.some((command) => command.name === name)) {
      const others = `It has: ${commands.map((command) => command.name).join(', ') || 'none'}.`;
      throw new HoverError(
        printable(
          `${plugin.name} has no command ${name}. ${skipped.find((item) => item.name === name)?.why ?? others}`,
        ),
      );
    }
    const result = await askForResult(plugin, { what: name, milliseconds: LONGEST_COMMAND }, (guest) =>
      guest.command({ name, args }),
    );
    if (textOf(result)) print([textOf(result)]);
    if (result.isError) process.exitCode = 1;
  } finally {
    await plugin.stop();
  }
}
