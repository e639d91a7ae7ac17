import { agent, gate, hold, isPicker, listen, numberOf, report, textFieldOf } from './channel.ts';

const NO_KEY = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Unidentified|F5|F11|F12)$/;
const BROWSER_SHORTCUT =
  /^(ControlOrMeta\+(Shift\+)?[rltwnq=+0-]|ControlOrMeta\+(Shift|Alt)\+[ijc]|Alt\+(Arrow\w+|Shift\+H))$/i;
const EDITING_SHORTCUT = /^(ControlOrMeta|Alt)\+(Shift\+)?([acvxzy]|Arrow\w+|Backspace|Delete|Home|End)$/i;

const heldKeys = new Set<string>();
let isEcho = false;
let edited: Element | undefined;

/** As Playwright names them. A character already says whether Shift or Option made it. */
function keysOf(event: KeyboardEvent): string {
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  const isCharacter = [...event.key].length === 1 && !isCommand;
  if (isCharacter && !(event.altKey && /^[a-z\d]$/i.test(event.key))) return event.key === ' ' ? 'Space' : event.key;
  const key = event.key === ' ' ? 'Space' : event.key;
  return [isCommand && 'ControlOrMeta', event.altKey && 'Alt', event.shiftKey && 'Shift', key]
    .filter(Boolean)
    .join('+');
}

/** Whether a key only changes what a field holds, which its `input` event will tell. */
function isEditing(keys: string, target: Element): boolean {
  if (isPicker(target)) return !(target instanceof HTMLInputElement && keys === 'Enter');
  if (!textFieldOf(target)) return false;
  if (/^Arrow(Up|Down)$/.test(keys)) return !(target instanceof HTMLInputElement) || target.type === 'number';
  if (/^(ControlOrMeta|Alt)\+/.test(keys)) return EDITING_SHORTCUT.test(keys);
  return !/(Enter|Tab|Escape)$/.test(keys);
}

function keyDown(event: KeyboardEvent, target: Element): void {
  if (event.isComposing || NO_KEY.test(event.key)) return;
  const keys = keysOf(event);
  isEcho = !!gate.pass && 'key' in gate.pass && gate.pass.key === keys;
  if (isEcho) gate.pass = undefined;
  if (isEcho || BROWSER_SHORTCUT.test(keys)) return;
  gate.flush?.();
  const editing = isEditing(keys, target);
  if (editing && (gate.waiting === 0 || isPicker(target))) return;
  hold(event);
  heldKeys.add(event.code);
  // While a click waits, the focus is not yet where the person takes it to be.
  const isLate = gate.waiting > 0;
  const mayBeTyping =
    editing || (isLate && (/^(.|Space|Backspace|Delete)$/u.test(keys) || EDITING_SHORTCUT.test(keys)));
  report({ kind: mayBeTyping ? 'key' : 'press', keys, element: isLate ? undefined : numberOf(target) });
}

function contentOf(field: HTMLElement): string {
  if (field instanceof HTMLSelectElement) return field.selectedOptions[0]?.value ?? '';
  // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are in its layout
  return 'value' in field ? String(field.value) : field.innerText.replace(/\n$/, '');
}

export function watchKeyboard(): void {
  listen(['keydown'], keyDown);
  listen(['keyup'], (event) => {
    if (heldKeys.delete(event.code) && !isEcho) hold(event);
  });
  listen(['input'], (_, target) => {
    const field = isPicker(target) && target instanceof HTMLElement ? target : textFieldOf(target);
    if (!field) return;
    if (gate.pass && 'fills' in gate.pass) return void Object.assign(gate, { pass: undefined });
    // What the page starts in answer belongs to this step, and the service hears of it too late to say so.
    if (gate.waiting === 0 && (field !== edited || isPicker(field))) agent()?.beginStep();
    edited = field;
    report({ kind: 'edit', element: numberOf(field), id: agent()?.idOf(field), value: contentOf(field), echo: isEcho });
  });
}
