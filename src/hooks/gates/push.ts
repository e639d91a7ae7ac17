import { messageOf } from '../../project/errors.ts';
import { denyTool, type HookCall, type HookOutput, tellUser } from '../protocol.ts';
import { pushesProject } from '../push/find.ts';
import { brief } from '../text.ts';
import { checkSpecs, named } from './check.ts';

/** The specs always run: a push is rare, and what a fingerprint cannot see, such as a database, may have changed. */
export async function pushGate(call: HookCall, command: string): Promise<HookOutput> {
  try {
    if (!pushesProject(command, call.input.cwd ?? call.root, call.root)) return {};
    const { red, report, stillRed, caveat } = await checkSpecs(call);
    const objections = [
      ...(red.length > 0 ? [`Red or drifted now: ${named(red)}\n${report}`] : []),
      ...(stillRed.length > 0 ? [`Red or drifted when they last ran: ${named(stillRed)}\n${caveat}`] : []),
    ];
    if (objections.length === 0) return tellUser(caveat && `${caveat}\nThe push was not held back for that.`);
    return denyTool(
      [
        'Hoverweave denied this push, and no part of the command ran.',
        ...objections,
        'Get the specs to pass and push again. The user can still push from their own terminal.',
      ].join('\n'),
    );
  } catch (error) {
    return tellUser(
      `Hoverweave could not check this command for a push, and let it run: ${brief(messageOf(error), 500)}`,
    );
  }
}
