import { namedTools, withToolNote } from '../../plugins/modes/prompt.ts';
import { SET_MODE } from '../../plugins/modes/set-mode.ts';
import { serverKey } from '../../plugins/modes/tool-server.ts';
import type { ServedTool } from '../../tools/served.ts';
import type { Toolbox } from '../mcp-door.ts';
import type { AgentDriver } from './driver.ts';

export interface Prompt {
  text: string;
  sessionId?: string;
  /** The page that the person is on. */
  url: string;
  /** Whether that page is the one in the agent's browser. */
  isOpen: boolean;
}

const ROLE = `You are driving a developer's web app in a real browser. They write to you from a small panel on the app's page, and watch your steps there. You have no shell and no files, only the tools that you are given.
What you do in the browser is recorded, and they can save it as a Playwright spec with a button, so call crystallize_spec only when they ask. A flow that is to be saved has to start with browser_navigate and fresh, and ends with expect steps for its outcome.
Answer in a few plain sentences. List anything that looks broken under "Findings".`;

/** The tools and the instructions for one run. `additions` is what the plugins add in the current mode. */
export function brief(agent: AgentDriver, tools: ServedTool[], additions: string, { text, url, isOpen }: Prompt) {
  const toolbox: Toolbox = new Map([['hover', new Map()]]);
  const add = (server: string, name: string, tool: ServedTool) =>
    toolbox.set(server, (toolbox.get(server) ?? new Map()).set(name, tool));
  const placeOf = ({ origin, name }: ServedTool) =>
    origin ? ([serverKey(origin.server), origin.name] as const) : (['hover', name] as const);
  // The person picks the mode, between prompts.
  for (const tool of tools) if (tool.name !== SET_MODE) add(...placeOf(tool), tool);
  // Plugins name Playwright MCP's evaluate, which takes what ours takes, so ours answers to that name too.
  for (const { server, tool } of namedTools(`${additions}\n${text}`, tools))
    if (server === 'playwright' && tool.name === 'browser_evaluate') add(server, tool.name, tool);

  const where = isOpen
    ? `They are on ${url}, which is the page in your browser. To go on from what they see, start with browser_snapshot.`
    : `They are on ${url} in another browser, whose state yours does not share.`;
  const ofMode = withToolNote(additions, tools, (tool) => agent.toolName(...placeOf(tool)));
  return { toolbox, instructions: [ROLE, where, ofMode].filter(Boolean).join('\n\n') };
}
