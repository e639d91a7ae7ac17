import { messageOf } from '../../project/errors.ts';
import { denyTool, type HookCall, type HookOutput, tellUser } from '../protocol.ts';
import { pushesProject } from '../push/find.ts';
import { brief } from '../text.ts';
import { checkSpecs, named } from './check.ts';
import { reviewCi } from './ci.ts';

export interface Opinion {
  /** Why the push must wait, for the agent. */
  objections: string[];
  /** What could not be checked, for the user. */
  caveat?: string;
}

/** All that has a say in a push. One objection denies it. CI comes last, as a pass here overrules it. */
const REVIEWS: ((call: HookCall) => Promise<Opinion>)[] = [reviewSpecs, reviewCi];

export async function pushGate(call: HookCall, command: string): Promise<HookOutput> {
  try {
    if (!pushesProject(command, call.input.cwd ?? call.root, call.root)) return {};
    const opinions: Opinion[] = [];
    for (const review of REVIEWS) opinions.push(await review(call));
    const objections = opinions.flatMap((opinion) => opinion.objections);
    const caveats = opinions.flatMap(({ caveat }) => caveat ?? []);
    if (objections.length === 0)
      return caveats.length > 0 ? tellUser(...caveats, 'The push was not held back for that.') : {};
    return denyTool(
      [
        'Hoverweave denied this push, and no part of the command ran.',
        ...objections,
        ...caveats,
        'Get the specs to pass and push again. The user can still push from their own terminal.',
      ].join('\n'),
    );
  } catch (error) {
    return tellUser(
      `Hoverweave could not check this command for a push, and let it run: ${brief(messageOf(error), 500)}`,
    );
  }
}

/** The specs always run: a push is rare, and what a fingerprint cannot see, such as a database, may have changed. */
async function reviewSpecs(call: HookCall): Promise<Opinion> {
  const { red, report, stillRed, caveat } = await checkSpecs(call);
  const objections = [
    ...(red.length > 0 ? [`Red or drifted now: ${named(red)}\n${report}`] : []),
    ...(stillRed.length > 0 ? [`Red or drifted when they last ran: ${named(stillRed)}`] : []),
  ];
  return { objections, caveat };
}
