import { type PageRecorder, RECORDER_KEY } from '../flow/gesture.ts';
import type { Look } from '../flow/widget-protocol.ts';
import type { Picked } from './page/frames.ts';
import type { SaveEntrySpec } from './plugins/spec.ts';
import { theShell } from './shell.ts';
import { type Saving, state, toast, update } from './state.ts';

const shell = theShell();
export const { link } = shell;

export const SPEC_ENTRY: SaveEntrySpec = {
  type: 'save-spec',
  label: 'Playwright spec',
  sub: 'Replayed, and saved only if it passes',
  title: 'Save as a Playwright spec',
  confirmLabel: 'Prove and save',
  fields: [
    { id: 'name', label: 'Name', placeholder: 'Check out with one item', required: true },
    { id: 'description', label: 'Description', placeholder: 'What this flow shows' },
  ],
};

export function focus(selector: string): void {
  shell.root.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });
}

export function setOpen(isOpen: boolean): void {
  update({ isOpen });
  focus(isOpen ? '.panel' : '.launcher');
  if (isOpen) focus('.composer textarea');
}

/** Also tells the service, which passes it on to the widget in the next clean window. */
export function setLook({ corner = state.corner, theme = state.theme }: Partial<Look> = {}): void {
  update({ corner, theme });
  link.send({ type: 'keep-look', payload: { corner, theme } });
}

export function sendPrompt(): void {
  const text = state.draft.trim();
  if (!text || state.isRunning || !state.isUp) return;
  link.send({ type: 'command', payload: { text, sessionId: state.sessionId, url: location.href } });
  update({ view: 'chat' });
}

export function startRecording(fresh: boolean): void {
  link.send({ type: 'record-start', payload: { url: location.href, fresh } });
  update({ isStartingToRecord: true, view: 'steps' });
}

export function stopRecording(): void {
  link.send({ type: 'record-stop' });
  update({ isOpen: true, view: 'steps' });
}

export function startPicking(picking: NonNullable<typeof state.picking>): void {
  if (picking === 'fix') link.load('locate').catch(() => {});
  update({ picking, fixing: undefined });
}

export async function finishPicking(picked: Picked | undefined): Promise<void> {
  const { element, within } = picked ?? {};
  const { picking } = state;
  update({ picking: undefined, ...(element && picking === 'fix' && { fixing: { element } }) });
  if (!element || !picking) return focus(state.isOpen ? '.panel' : '.launcher');
  const recorder: PageRecorder | undefined = Reflect.get(
    element.ownerDocument.defaultView ?? window,
    Symbol.for(RECORDER_KEY),
  );
  if (picking !== 'fix') return recorder?.check(element, picking, within);
  await link.load('locate').catch(() => {});
  if (state.fixing?.element === element) update({ fixing: { element, locator: shell.locatorOf?.(element) } });
}

export function save(changes: Partial<Saving> = {}): void {
  if (!state.saving) return;
  const saving = { ...state.saving, ...changes, isBusy: true, problem: undefined, existing: undefined };
  const { entry, values, overwrite, accept } = saving;
  const { name, description } = values;
  const payload = entry === SPEC_ENTRY ? { name, description: description || undefined, overwrite, accept } : values;
  link.send({ type: entry.type, payload });
  update({ saving });
}

export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    toast('The browser did not allow copying. Select the prompt under Preview and copy it by hand.', true);
    return false;
  }
}
