const MODIFIERS = ['Control', 'Shift', 'Alt', 'Meta', 'ControlOrMeta'];
const SIDED = MODIFIERS.slice(0, 4).flatMap((modifier) => [`${modifier}Left`, `${modifier}Right`]);
const ARROWS = ['Up', 'Down', 'Left', 'Right'];
const DIGITS = [...'0123456789'];

const KEYS = [
  ...MODIFIERS,
  ...SIDED,
  ...'Enter Escape Tab Space Backspace Delete Insert Home End PageUp PageDown CapsLock ContextMenu'.split(' '),
  ...'Backquote Minus Equal Backslash BracketLeft BracketRight Semicolon Quote Comma Period Slash'.split(' '),
  ...ARROWS.map((arrow) => `Arrow${arrow}`),
  ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`),
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter) => `Key${letter}`),
  ...DIGITS.map((digit) => `Digit${digit}`),
  ...[...DIGITS, 'Enter', 'Add', 'Subtract', 'Multiply', 'Divide', 'Decimal'].map((key) => `Numpad${key}`),
];

const BY_SPELLING = new Map([
  ...KEYS.map((key) => [key.toLowerCase(), key] as const),
  ...ARROWS.map((arrow) => [arrow.toLowerCase(), `Arrow${arrow}`] as const),
  ...Object.entries({
    ctrl: 'Control',
    cmd: 'Meta',
    command: 'Meta',
    option: 'Alt',
    mod: 'ControlOrMeta',
    esc: 'Escape',
    return: 'Enter',
    del: 'Delete',
  }),
]);

/** A key or a chord as Playwright spells it, or `undefined` if a part of it is no key. */
export function parseKeys(written: string): string | undefined {
  if (written === ' ') return 'Space';
  const keys = written
    .trim()
    .split(/(?<=[^+\s])\s*\+\s*/)
    .map((key) => (/^[!-~]$/.test(key) ? key : BY_SPELLING.get(key.toLowerCase().replace(/[ _]/g, ''))));
  return keys.includes(undefined) ? undefined : keys.join('+');
}
