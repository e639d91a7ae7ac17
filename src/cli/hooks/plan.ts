import { GATE_SECONDS } from '../../hooks/options.ts';
import { HoverError } from '../../project/errors.ts';
import { type JsonPath, parseJson, pushInJson, removeFromJson, setInJson } from '../edit/json.ts';
import { readText, shown } from '../edit/text.ts';
import { AGENTS } from '../setup/agents.ts';
import type { Layout, Plan } from '../setup/layout.ts';
import { serverNameFor } from '../setup/mcp-entry.ts';
import { localHoverweave } from '../setup/packages.ts';
import {
  type Entry,
  type Installed,
  installedIn,
  isGate,
  parseSettings,
  settingsFile,
  wantedEntries,
} from './entries.ts';

export type HookLevel = 'none' | 'advise' | 'gate';

/** What is left out stays as it was installed. */
export interface HookChoices {
  gate?: boolean;
  timeout?: number;
}

function open(layout: Layout) {
  const file = settingsFile(layout.workspace);
  const text = readText(file) ?? '';
  const settings = parseSettings(file, text);
  return { file, text, settings, installed: installedIn(settings, layout) };
}

export function hasHooks(layout: Layout): boolean {
  return unlessRefused(() => open(layout).installed.length > 0, false);
}

/** For a look at a file that is not about to be edited, and whose faults `hover doctor` reports. */
function unlessRefused<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof HoverError) return otherwise;
    throw error;
  }
}

export function planHooks(layout: Layout, choices: HookChoices): Plan & { gate: boolean } {
  const { file, text: before, settings, installed } = open(layout);
  const gate = choices.gate ?? installed.some(isGate);
  const seconds = choices.timeout ?? installed.find(isGate)?.options.seconds ?? GATE_SECONDS;
  const server = unlessRefused(() => serverNameFor(layout, AGENTS.claude), 'hover');

  let text = before;
  const kept = new Set<Installed>();
  for (const entry of wantedEntries(layout, { gate, server, seconds })) {
    const { event, matcher, command, timeout } = entry;
    const present = installed.find((each) => canBecome(each, entry));
    if (present) {
      kept.add(present);
      if (present.command !== command) text = setInJson(file, text, [...present.path, 'command'], command);
      if (present.timeout !== timeout) text = setInJson(file, text, [...present.path, 'timeout'], timeout);
    } else {
      const group = { ...(matcher && { matcher }), hooks: [{ type: 'command', command, timeout }] };
      text = pushInJson(file, text, ['hooks', event], group, []);
    }
  }
  text = without(
    file,
    text,
    installed.filter((each) => !kept.has(each)),
  );

  const notes = [
    ...(localHoverweave(layout)
      ? []
      : [
          'Hoverweave is not a dependency of this project, so teammates need it installed as it is here for the hooks to run.',
        ]),
    ...(settings.disableAllHooks === true ? [`No hook runs while ${shown(file)} has "disableAllHooks": true.`] : []),
  ];
  const purpose = gate ? "Claude Code's hooks, with the gates" : "Claude Code's hooks";
  return { edits: text === before ? [] : [{ file, text, purpose }], notes, gate };
}

export function planRemoval(layout: Layout): Plan {
  const { file, text, installed } = open(layout);
  const edit = { file, text: without(file, text, installed), purpose: "removed Hoverweave's hooks" };
  return { edits: installed.length > 0 ? [edit] : [], notes: [] };
}

/** Whether a handler can stay where it is. A gate behind an `if`, or in the background, would not hold. */
function canBecome({ event, name, matcher, handler }: Installed, wanted: Entry): boolean {
  const isPlain = handler.type === 'command' && !['args', 'if', 'async'].some((key) => key in handler);
  return isPlain && event === wanted.event && name === wanted.name && (!wanted.matcher || matcher === wanted.matcher);
}

/** A group, an event or `hooks` itself goes too when we took the last thing out of it. */
function without(file: string, before: string, handlers: Installed[]): string {
  return handlers.reduceRight((text, { path }) => {
    const settings = parseJson(file, text);
    const sizeOf = (inner: JsonPath) =>
      Object.keys(inner.reduce((value, key) => value[key] as typeof settings, settings)).length;
    const widest = [5, 3, 2].find((depth) => sizeOf(path.slice(0, depth - 1)) > 1) ?? 1;
    return removeFromJson(file, text, path.slice(0, widest));
  }, before);
}
