import { agent, gate, hold, isPicker, listen, numberOf, pause, report, takePass, textFieldOf } from './channel.ts';

/** An input method that is cut off by a script does not always say so. */
const LONGEST_PAUSE = 10_000;

/** Text that was begun while a step was under way. A composition cannot be held, so it is taken back as it ends. */
let late: { replaced: string; start?: number; heardAt: number; ending: PromiseWithResolvers<void> } | undefined;
let edited: Element | undefined;

export const isComposingLate = () => !!late;

/** The driver's input would end a composition half way, so it waits for this. */
export async function untilComposed(): Promise<void> {
  while (late && performance.now() - late.heardAt < LONGEST_PAUSE)
    await Promise.race([late.ending.promise, pause(LONGEST_PAUSE)]);
}

function contentOf(field: HTMLElement): string {
  if (field instanceof HTMLSelectElement) return field.selectedOptions[0]?.value ?? '';
  // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are in its layout
  return 'value' in field ? String(field.value) : field.innerText.replace(/\n$/, '');
}

function reportEdit(target: Element): void {
  const field = isPicker(target) && target instanceof HTMLElement ? target : textFieldOf(target);
  if (!field) return;
  if (gate.pass && 'fills' in gate.pass) return void Object.assign(gate, { pass: undefined });
  // What the page starts in answer belongs to this step, and the service hears of it too late to say so.
  if (gate.waiting === 0 && (field !== edited || isPicker(field))) agent()?.beginStep();
  edited = field;
  const id = agent()?.idOf(field);
  // A select's open list keeps the driver's key to itself.
  const echo = gate.isEcho || (isPicker(field) && !!gate.pass && 'key' in gate.pass);
  report({ kind: 'edit', element: numberOf(field), id, value: contentOf(field), echo });
}

/** By editing commands, so that an editor or a framework follows. */
function takeBack(text: string, replaced: string): void {
  for (const _ of new Intl.Segmenter().segment(text)) getSelection()?.modify('extend', 'backward', 'character');
  if (replaced) document.execCommand('insertText', false, replaced);
  else if (text) document.execCommand('delete');
}

function endComposition({ data }: CompositionEvent, target: Element): void {
  if (!late) return;
  const { replaced, start, ending } = late;
  gate.isEcho = false;
  if (gate.waiting === 0) reportEdit(target);
  else {
    // A word that a click confirms keeps its caret, which may be inside it.
    if (start !== undefined) (target as HTMLInputElement).setSelectionRange(start + data.length, start + data.length);
    takeBack(data, replaced);
    if (data) report({ kind: 'text', text: data });
  }
  late = undefined;
  ending.resolve();
}

/** Text that comes by no key of its own: from a dead key, an input method, the emoji picker or the Paste menu. */
function beforeInput(event: InputEvent): void {
  const text = event.data ?? event.dataTransfer?.getData('text/plain');
  if (!text || !event.cancelable || !/^insert(Text|FromPaste)$/.test(event.inputType)) return;
  if (gate.isKeysInput) return;
  gate.isEcho = takePass(text);
  if (gate.isEcho || (gate.pass && 'fills' in gate.pass)) return;
  gate.flush?.();
  if (gate.waiting === 0) return;
  hold(event);
  report({ kind: 'text', text });
}

export function watchText(): void {
  listen(['beforeinput'], beforeInput);
  listen(['compositionend'], endComposition);
  listen(['compositionstart'], (_, target) => {
    gate.flush?.();
    gate.isEcho = false;
    late?.ending.resolve();
    const replaced = getSelection()?.toString() ?? '';
    const start = (target as HTMLInputElement).selectionStart ?? undefined;
    late =
      gate.waiting > 0 ? { replaced, start, heardAt: performance.now(), ending: Promise.withResolvers() } : undefined;
  });
  listen(['input'], (_, target) => {
    gate.isKeysInput = false;
    if (late) late.heardAt = performance.now();
    else reportEdit(target);
  });
}
