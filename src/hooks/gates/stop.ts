import { messageOf } from '../../project/errors.ts';
import { readTree } from '../../project/file-ids.ts';
import { counted } from '../../wiki/names.ts';
import { readOverview } from '../../wiki/overview.ts';
import { describeHealth } from '../health.ts';
import { type HookCall, type HookOutput, tellUser } from '../protocol.ts';
import { brief } from '../text.ts';
import { type Check, checkSpecs, knownRed, named } from './check.ts';
import { evasionOf } from './evasion.ts';
import { fingerprintOf } from './fingerprint.ts';
import { type Memory, recall, remember } from './memory.ts';

/** Claude Code has a cap too, but every tool call resets it, and an agent that tries a fix calls tools. */
const MOST_BLOCKS = 3;

export function stopGate(call: HookCall): Promise<HookOutput> {
  return decide(call).catch((error) =>
    tellUser(`Hoverweave could not check the specs: ${brief(messageOf(error), 500)}`),
  );
}

async function decide(call: HookCall): Promise<HookOutput> {
  const { root, input } = call;
  const letGo = (...messages: (string | undefined)[]) => tellUser(...messages, describeHealth(readOverview(root)));
  // An agent that may only plan has changed nothing, and could fix nothing.
  if (input.permission_mode === 'plan') return letGo();

  const memory = await recall(root);
  const session = String(input.session_id);
  const isMine = (turn: { session: string }) => turn.session === session;
  const turn = memory.turns.find(isMine);
  // Another hook's block also sets stop_hook_active, so a count must not outlive its turn.
  if (turn && !input.stop_hook_active)
    await remember(root, ({ turns }) => ({ turns: turns.filter((each) => !isMine(each)) }));
  const { blocks = 0, slugs = [] } = (input.stop_hook_active && turn) || {};

  const { stillRed, caveat, skipped, ...check } =
    (await unchangedSince(memory.green, root)) ?? (await checkSpecs(call, { changed: true, mustPass: slugs }));
  const evasion = evasionOf(root, slugs);
  const red = [...new Set([...check.red, ...evasion.slugs])];
  if (red.length === 0)
    return letGo(
      skipped && `Hoverweave: ${skipped}`,
      caveat,
      stillRed.length > 0 ? `Red when they last ran: ${named(stillRed)}.` : undefined,
      evasion.deleted.length > 0 ? `Deleted while red: ${named(evasion.deleted)}.` : undefined,
    );

  const report = [check.report, ...evasion.report, skipped].filter(Boolean).join('\n');
  const summary = `${counted(red.length, 'spec')} ${red.length === 1 ? 'is' : 'are'} red: ${named(red)}`;
  const thisTurn = { session, blocks: blocks + 1, slugs: [...new Set([...slugs, ...red])] };
  const isCounted = await remember(root, ({ turns }) => ({
    turns: [...turns.filter((each) => !isMine(each)), thisTurn],
  }));
  // Without a count on disk, only the first block of a turn is sure not to be part of a loop.
  if (blocks >= MOST_BLOCKS || (!isCounted && input.stop_hook_active)) {
    const why = isCounted
      ? `after ${MOST_BLOCKS} tries`
      : 'because it cannot write .hover/gates.json to count its tries';
    return tellUser(
      `Hoverweave let the agent stop ${why}, but the suite is NOT green. ${summary}.`,
      'Run `hover verify` for the causes.',
      caveat,
    );
  }
  const ending =
    thisTurn.blocks < MOST_BLOCKS
      ? 'The specs run again when you finish.'
      : 'This is the last try. If you cannot fix it, tell the user plainly what is still broken.';
  return {
    decision: 'block',
    reason: `Hoverweave: not done yet. ${summary}\n${report}\n${ending}`,
    ...tellUser(caveat),
  };
}

/** The last green run, if it still speaks for the files. */
async function unchangedSince(green: Memory['green'], root: string): Promise<Check | undefined> {
  const tree = green && knownRed(root).length === 0 && readTree(root);
  if (!tree || fingerprintOf(tree.ids) !== green.fingerprint) return undefined;
  const { hasUntrackedEdits } = await import('../../spec/changed/outdated.ts');
  if (await hasUntrackedEdits(root, tree)) return undefined;
  return { red: [], report: '', stillRed: [], caveat: green.caveat };
}
