import { gate, hold, isPicker, listen, report, takePass, textFieldOf } from './channel.ts';

const NO_KEY = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Unidentified|F5|F11|F12)$/;
const BROWSER_SHORTCUT =
  /^(ControlOrMeta\+(Shift\+)?[rltwnq=+0-]|ControlOrMeta\+(Shift|Alt)\+[ijc]|Alt\+(Arrow\w+|Shift\+H))$/i;
const EDITING_SHORTCUT = /^(ControlOrMeta|Alt)\+(Shift\+)?([acvxzy]|Arrow\w+|Backspace|Delete|Home|End)$/i;
const TAKEN_BY_INPUT_METHOD = 229;

const heldKeys = new Set<string>();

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

/** Whether a key would only change what a line of text holds, or where its caret is. */
function isTyping(keys: string): boolean {
  if (/^(ControlOrMeta|Alt)\+/.test(keys)) return EDITING_SHORTCUT.test(keys);
  return !/(Enter|Tab|Escape)$|^Arrow(Up|Down)$/.test(keys);
}

/** Whether a key only changes what a field holds, which its `input` event will tell. */
function isEditing(keys: string, target: Element): boolean {
  if (isPicker(target)) return !(target instanceof HTMLInputElement && keys === 'Enter');
  if (!textFieldOf(target)) return false;
  if (/^Arrow(Up|Down)$/.test(keys)) return !(target instanceof HTMLInputElement) || target.type === 'number';
  return isTyping(keys);
}

function keyDown(event: KeyboardEvent, target: Element): void {
  gate.isKeysInput = false;
  if (event.isComposing || event.keyCode === TAKEN_BY_INPUT_METHOD || NO_KEY.test(event.key)) return;
  const keys = keysOf(event);
  gate.isKeysInput = gate.isEcho = takePass(keys);
  if (gate.isEcho || BROWSER_SHORTCUT.test(keys)) return;
  gate.flush?.();
  // While a step waits, the focus may not yet be where the person takes it to be.
  const isLate = gate.waiting > 0;
  if (!isLate && isEditing(keys, target)) return;
  hold(event);
  heldKeys.add(event.code);
  report({ kind: isLate && isTyping(keys) ? 'key' : 'press', keys });
}

export function watchKeyboard(): void {
  listen(['keydown'], keyDown);
  listen(['keyup'], (event) => {
    gate.isKeysInput = false;
    if (heldKeys.delete(event.code) && !gate.isEcho) hold(event);
  });
}
