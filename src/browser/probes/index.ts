import type { Check } from '../../flow/check.ts';
import type { Step } from '../../flow/step.ts';
import { maskSecrets } from '../../project/secrets.ts';
import type { Driver } from '../driver.ts';
import { withoutHud } from '../hud.ts';
import type { RecordedCheck } from '../recording.ts';
import type { Session } from '../session.ts';
import { aim } from '../steps/aim.ts';
import { assertAccessible } from './accessible.ts';
import { replayRequest } from './request.ts';
import { takeShot, takeShotTwice, textsToMask } from './shot.ts';

/** An `expect` step with `screenshot` or `accessible`. */
export async function viewStep(session: Session, step: Step): Promise<void> {
  const { driver } = session;
  const { criterion, value = '' } = step;
  session.assertRoom();
  const aimed =
    step.on === undefined ? undefined : await aim(session, { ...step, on: step.on }, { mayBeDisabled: true });
  const subject = { tab: driver.tabs.current.index, on: aimed?.on };
  if (step.is === 'accessible') {
    const check: Check = { is: 'accessible', ...subject, except: value.split(/[\s,]+/).filter(Boolean) };
    await assertAccessible(driver, check, session.mask);
    return session.record({ check, criterion });
  }
  const masks = { texts: textsToMask(driver), contents: [], pixels: [], extras: [] };
  const name =
    session
      .mask(value)
      .replace(/\.png$/i, '')
      .trim() || undefined;
  const check: Check = { is: 'screenshot', ...subject, masks, name };
  session.record({ check, criterion, shot: await withoutHud(session, () => takeShot(driver, check)) });
  session.notes.push('A screenshot is compared with nothing yet: its baseline is made when the flow is saved.');
}

/** Does a recorded request, scan or screenshot again. */
export async function replayProbe(driver: Driver, step: RecordedCheck): Promise<RecordedCheck> {
  const { check } = step;
  if (check.is === 'screenshot') return { ...step, shot: await takeShotTwice(driver, check) };
  if (check.request) await replayRequest(driver, check.request, check.tab);
  else await assertAccessible(driver, check, (text) => maskSecrets(text, driver.run.bindings.secrets));
  return step;
}
