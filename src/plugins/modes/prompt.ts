import { estimateTokens } from '../../browser/view/tokens.ts';
import { VERBS } from '../../flow/step.ts';
import type { ServedTool } from '../../tools/served.ts';
import { serverKey } from './tool-server.ts';

/** Of all the paragraphs that one plugin adds at a time. */
export const PROMPT_BUDGET = 2000;

/** Playwright MCP's tools that are ours under another name, or steps of `browser_act`. */
const PLAYWRIGHT_TOOLS = new Map([
  ['browser_take_screenshot', 'browser_screenshot'],
  ['browser_console_messages', 'browser_inspect'],
  ['browser_network_requests', 'browser_inspect'],
  ...[
    ...VERBS,
    'fill_form',
    'select_option',
    'press_key',
    'file_upload',
    'handle_dialog',
    'wait_for',
    'navigate_back',
  ].map((verb) => [`browser_${verb}`, 'browser_act'] as const),
]);

/** One text for each plugin, held to the budget. */
export function budgeted(paragraphs: { plugin: string; part: { text: string } }[], onCut: (plugin: string) => void) {
  return [...new Set(paragraphs.map(({ plugin }) => plugin))].map((plugin) => {
    const whole = paragraphs.flatMap((each) => (each.plugin === plugin ? [each.part.text] : [])).join('\n\n');
    let text = whole.slice(0, PROMPT_BUDGET * 8);
    while (estimateTokens(text) > PROMPT_BUDGET) text = text.slice(0, text.length * 0.95);
    if (text === whole) return whole;
    onCut(plugin);
    return `${text.replace(/\s\S{0,40}$/, '').toWellFormed()}\n[The rest of what ${plugin} says here is over its budget.]`;
  });
}

/** The tools that a text names the way Claude Code does, as `mcp__<server>__<tool>`, where we serve them. */
export function namedTools(text: string, tools: ServedTool[]): { written: string; server: string; tool: ServedTool }[] {
  const bare = (id: string) => serverKey(id).replace(/^_+/, '');
  const found = new Map([...text.matchAll(/\bmcp__(_*[\w-]+?)__([\w-]+)/g)].map((match) => [match[0], match]));
  return [...found.values()].flatMap(([written, server = '', name = '']) => {
    const tool =
      tools.find(({ origin }) => origin?.name === name && bare(origin.server) === bare(server)) ??
      (server === 'playwright' && tools.find((ours) => ours.name === (PLAYWRIGHT_TOOLS.get(name) ?? name)));
    return tool ? [{ written, server, tool }] : [];
  });
}

/** A prompt that was written for other servers' tools, with a note that leads to the ones that the agent has. */
export function withToolNote(text: string, tools: ServedTool[], nameOf: (tool: ServedTool) => string): string {
  const notes = namedTools(text, tools).flatMap(({ written, tool }) =>
    nameOf(tool) === written ? [] : [`For ${written}, use ${nameOf(tool)}.`],
  );
  return [text, notes.join(' ')].filter(Boolean).join('\n\n');
}
