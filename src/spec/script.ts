import type { Action } from '../flow/action.ts';
import type { Check } from '../flow/check.ts';
import type { Phrase } from '../flow/phrase.ts';
import { showPhrase } from '../flow/phrase.ts';
import { describeCheck, describeField, describeMasks } from '../flow/wording.ts';
import type { Claim } from '../wiki/spec-text.ts';

/** One step of a spec, with all that is asserted about it. */
export interface ScriptStep {
  /** Its number in the recording. */
  number: number;
  /** Absent for an assertion that the agent made. */
  action?: Action;
  /** Asserted before the action: what it will remove is there. */
  before: Check[];
  checks: Check[];
  /** The guard's criterion that its checks prove. */
  criterion?: Claim;
  /** The tab that it opens. */
  popup?: number;
  /** The name of the file that it downloads. */
  download?: Phrase;
  /** The messages of the native dialogs that it opens. */
  dialogs?: Phrase[];
  /** A request that has to succeed, for a step with nothing to show for it. */
  response?: { method: string; path: Phrase };
  /** The spec has to wait for the page after it, because the next step would not. */
  settles?: boolean;
}

/** What a step asserts, in words. */
export function describeAssertions({ checks, download, dialogs = [], response }: ScriptStep): string[] {
  return [
    ...dialogs.map((message) => `a dialog says "${showPhrase(message)}"`),
    ...(download ? [`"${showPhrase(download)}" downloads`] : []),
    ...(response ? [`${response.method} ${showPhrase(response.path)} succeeds`] : []),
    ...checks.map((check) => describeCheck(check) + detailsOf(check)),
  ];
}

function detailsOf({ request, masks }: Check): string {
  const details = [...(request?.fields.map(describeField) ?? []), ...(masks ? describeMasks(masks) : [])];
  return details.length === 0 ? '' : `${masks ? ', without' : ', and'} ${details.join(', ')}`;
}
