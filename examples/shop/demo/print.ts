import { styleText } from 'node:util';

const REPLY_LINES = 32;
const RULE_WIDTH = 80;

const indented = (lines: string[], margin: string) => lines.map((line) => margin + line).join('\n');

export function printAct(title: string, explanation: string) {
  console.log(`\n${styleText('bold', `━━ ${title} `.padEnd(RULE_WIDTH, '━'))}\n${explanation}`);
}

export function printCall(tool: string, { steps, ...args }: Record<string, unknown>) {
  console.log(`\n${styleText('cyan', `→ ${tool}`)} ${fieldsOf(args)}`.trimEnd());
  if (!Array.isArray(steps)) return;
  for (const { do: action, ...step } of steps)
    console.log(`    ${styleText('cyan', action.padEnd(7))}${fieldsOf(step)}`);
}

function fieldsOf(record: object) {
  return Object.entries(record)
    .map(([name, value]) => `${styleText('dim', `${name}:`)} ${value}`)
    .join('  ');
}

export function printReply(text: string) {
  const lines = text.trim().split('\n');
  const hidden = lines.splice(REPLY_LINES).length;
  if (hidden > 0) lines.push(`… ${hidden} more ${hidden === 1 ? 'line' : 'lines'}`);
  console.log(styleText('dim', indented(lines, '  │ ')));
}

export function printFile(name: string, code: string) {
  const lines = code.trimEnd().split('\n');
  const shown = lines.map((line) => (/\bexpect\(/.test(line) ? styleText('green', line) : line));
  console.log(`\n  ┌ ${styleText('bold', name)}\n${indented(shown, '  │ ')}\n  └`);
}

export function printSuccess(text: string) {
  console.log(`\n${styleText('green', `✓ ${text}`)}`);
}

export function printFailure(text: string) {
  console.error(`\n${styleText('red', `✗ ${text}`, { stream: process.stderr })}`);
}
