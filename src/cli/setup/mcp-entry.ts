import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { portablePath } from '../../project/paths.ts';
import { parseJson, setInJson } from '../edit/json.ts';
import { readText } from '../edit/text.ts';
import { parseToml, setInToml } from '../edit/toml.ts';
import { AGENT_IDS, AGENTS, type Agent, type AgentId } from './agents.ts';
import { binOnPath, scriptOf } from './bins.ts';
import type { Layout, Plan } from './layout.ts';
import { localHoverweave } from './packages.ts';

const SERVER = 'hover-mcp';

export function agentsInUse({ workspace }: Layout): AgentId[] {
  return AGENT_IDS.filter((id) => AGENTS[id].signs.some((sign) => existsSync(join(workspace, sign))));
}

/** Always a program that is already here. `npx` would fetch whatever a registry has under that name. */
function launchOf(layout: Layout, { workspaceVariable }: Agent): { command: string; args: string[] } {
  const inWorkspace = (path: string) =>
    [workspaceVariable, portablePath(layout.workspace, path)].filter(Boolean).join('/');
  const root = inWorkspace(layout.root);
  const rootArgs = root ? ['--root', root] : [];
  const script = scriptOf(layout, SERVER, `${SERVER}.js`);
  if (!script) return { command: SERVER, args: rootArgs };
  return { command: 'node', args: [script.isLocal ? inWorkspace(script.file) : script.file, ...rootArgs] };
}

function readServers(file: string, agent: Agent): Record<string, { command?: unknown; args?: unknown } | null> {
  const parse = file.endsWith('.toml') ? parseToml : parseJson;
  return { ...(parse(file, readText(file) ?? '')[agent.serversKey] as object) };
}

/** The entry in a workspace's settings that starts our server for the app in `root`, and why it would not work. */
export function findEntry(workspace: string, root: string, agent: Agent): { name: string; fault?: string } | undefined {
  const locate = (path: string) => resolve(workspace, path.replace(/^\$\{[^}]+\}/, '.'));
  for (const [name, entry] of Object.entries(readServers(join(workspace, agent.file), agent))) {
    const words = [entry?.command, entry?.args].flat().map(String);
    const server = words.find((word) => /(^|[\\/])hover-mcp(\.js|\.cmd)?$/.test(word));
    const given = words.flatMap((word) => word.split(/(?<=^--root)=/));
    const servedRoot = given.includes('--root') ? given[given.indexOf('--root') + 1] : '.';
    if (!server || locate(servedRoot ?? '.') !== root) continue;

    if (
      words.some((word) => /^(npx|pnpx|bunx|dlx)$/.test(word)) &&
      !words.some((word) => /^--no(-install)?$/.test(word))
    ) {
      return { name, fault: `could download a stranger's package called ${SERVER}` };
    }
    if (server === SERVER)
      return server !== words[0] || binOnPath(SERVER)
        ? { name }
        : { name, fault: `runs ${SERVER}, which is not on the PATH` };
    return existsSync(locate(server)) ? { name } : { name, fault: `runs ${server}, which does not exist` };
  }
  return undefined;
}

/** `hover`, unless another server or another app of the monorepo has that name. */
function freeName(taken: string[], root: string): string {
  const app = `hover-${basename(root).replace(/[^A-Za-z0-9]+/g, '-')}`;
  let name = 'hover';
  for (let attempt = 1; taken.includes(name); attempt++) name = attempt === 1 ? app : `${app}-${attempt}`;
  return name;
}

/** The name that the app's server has in an agent's settings, or will get. */
export function serverNameFor({ workspace, root }: Layout, agent: Agent): string {
  const existing = findEntry(workspace, root, agent);
  return existing?.name ?? freeName(Object.keys(readServers(join(workspace, agent.file), agent)), root);
}

export function planMcpEntry(layout: Layout, agent: Agent): Plan {
  const file = join(layout.workspace, agent.file);
  const existing = findEntry(layout.workspace, layout.root, agent);
  if (existing && !existing.fault) return { edits: [], notes: [] };

  const name = serverNameFor(layout, agent);
  const launch = launchOf(layout, agent);
  const values = existing ? launch : { ...launch, ...agent.settings };
  const before = readText(file) ?? '';
  const setKey = (text: string, [key, value]: [string, unknown]) =>
    setInJson(file, text, [agent.serversKey, name, key], value);
  const text = file.endsWith('.toml')
    ? setInToml(file, before, agent.serversKey, name, values)
    : Object.entries(values).reduce(setKey, before);
  const notes = localHoverweave(layout)
    ? []
    : [
        'Hoverweave is not a dependency of this project, so the MCP entry works only where it is installed as it is here.',
      ];
  return { edits: [{ file, text, purpose: `the "${name}" server for ${agent.label}` }], notes };
}
