import { escapeRegExp, isOrdinaryWord } from '../flow/text.ts';
import { parseEnvText, readEnvText } from '../support/env-file.ts';
import { HoverError, messageOf } from './errors.ts';
import { ensureHoverFolder, hoverPath, withProjectLock } from './files.ts';
import type { Project } from './project.ts';

const ACCOUNT_VARIABLE = /^HOVER_\w+_(USER|PASS)$/;

function envText(project: Project): string {
  try {
    return readEnvText(hoverPath(project, '.env'));
  } catch (error) {
    throw new HoverError(`Cannot read the secrets: ${messageOf(error)}`, { cause: error });
  }
}

/** The names in `.hover/.env` and the accounts' variables. As in a spec, the environment wins and empty means unset. */
export function readSecrets(project: Project): Map<string, string> {
  const stored = parseEnvText(envText(project));
  const accounts = Object.keys(process.env).filter((name) => ACCOUNT_VARIABLE.test(name));
  const secrets = new Map<string, string>();
  for (const name of [...stored.keys(), ...accounts]) {
    const value = variable(name) || stored.get(name);
    if (value) secrets.set(name, value);
  }
  return secrets;
}

function variable(name: string): string | undefined {
  return Object.hasOwn(process.env, name) ? process.env[name] : undefined;
}

/** Keeps a value in `.hover/.env` and returns its name. Takes the project lock. */
export async function storeSecret(project: Project, wantedName: string, value: string): Promise<string> {
  if (value === '') throw new HoverError('An empty value cannot be kept as a secret.');
  const base = variablePart(wantedName).replace(/^(?=\d)/, 'SECRET_') || 'SECRET';
  await ensureHoverFolder(project);
  return withProjectLock(project, async () => {
    const secrets = readSecrets(project);
    const holders = [...secrets.keys()].filter((name) => secrets.get(name) === value);
    // Accounts that share a password here may not share it in CI, and a user name is never a password.
    const known =
      holders.find((name) => name.replace(/_\d+$/, '') === base || name === base) ??
      (ACCOUNT_VARIABLE.test(base) ? undefined : holders.find((name) => !name.endsWith('_USER')));
    if (known) return known;

    const text = envText(project);
    const stored = parseEnvText(text);
    let name = base;
    for (let count = 2; stored.get(name) || variable(name); count++) name = `${base}_${count}`;
    const newline = text.includes('\r\n') ? '\r\n' : '\n';
    const updated = `${text}${/[^\n]$/.test(text) ? newline : ''}${name}=${quoted(value)}${newline}`;
    if (parseEnvText(updated).get(name) !== value) {
      throw new HoverError('A quote in .hover/.env is never closed, so nothing can be added after it. Close it.');
    }
    const { default: writeFileAtomic } = await import('write-file-atomic');
    await writeFileAtomic(hoverPath(project, '.env'), updated, { mode: 0o600 });
    return name;
  });
}

/** The plainest spelling, so that shells and dotenv read most values the same way. */
function quoted(value: string): string {
  if (/^[\w@%+=:,./-]+$/.test(value)) return value;
  if (!/['\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/u.test(value)) return `'${value}'`;
  return JSON.stringify(value);
}

/** Upper-case ASCII, which every shell and CI takes. Letters of other scripts become their code points. */
function variablePart(label: string): string {
  return label
    .normalize('NFKD')
    .replace(/(?<=[a-z])\p{M}+/giu, '')
    .normalize('NFC')
    .toUpperCase()
    .replace(/(?![A-Z0-9])[\p{L}\p{N}]/gu, (letter) => `U${letter.codePointAt(0)?.toString(16).toUpperCase()}`)
    .replace(/[^A-Z0-9]+/g, '_')
    .replace(/^_|_$/g, '');
}

export function accountVariable(label: string, part: 'USER' | 'PASS'): string {
  return `HOVER_${variablePart(label) || 'ACCOUNT'}_${part}`;
}

/** The ways in which pages, URLs and logs spell a value. */
function spellings(value: string): Set<string> {
  const whole = value.toWellFormed();
  const json = (text: string) => JSON.stringify(text).slice(1, -1);
  const collapsed = value.trim().replace(/\s+/g, ' ');
  const html = value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const attribute = html.replaceAll('"', '&quot;');
  const all = [
    ...[value, collapsed].flatMap((text) => [text, json(text)]),
    value.replace(/['\\]/g, '\\$&'),
    encodeURIComponent(whole),
    encodeURIComponent(whole).replaceAll("'", '%27'),
    encodeURI(whole),
    new URLSearchParams({ '': whole }).toString().slice(1),
    html,
    value.replaceAll('&', '&amp;').replaceAll('"', '&quot;'),
    ...["'", '&#39;', '&#039;', '&#x27;', '&apos;'].map((apostrophe) => attribute.replaceAll("'", apostrophe)),
  ];
  return new Set(all.flatMap((text) => [text, json(text)]).filter((spelling) => spelling.trim() !== ''));
}

function wholeWord(word: string): RegExp {
  // An escape such as %20 or \n ends in a letter or digit, yet separates words.
  const before = /^[a-z\d]/i.test(word) ? String.raw`(?<=^|[^A-Za-z\d]|%[\dA-F]{2}|\\[nrt])` : '';
  const after = /[a-z\d]$/i.test(word) ? String.raw`(?![A-Za-z\d])` : '';
  return new RegExp(before + escapeRegExp(word) + after, 'g');
}

/** Replaces every secret, however it is escaped, with `{{env:NAME}}`. An ordinary word is masked only when whole. */
export function maskSecrets(text: string, secrets: ReadonlyMap<string, string>): string {
  const placeholders = new RegExp(`(\\{\\{env:(?:${[...secrets.keys()].map(escapeRegExp).join('|')})\\}\\})`);
  const searches = [...secrets]
    .flatMap(([name, value]) => [...spellings(value)].map((word) => ({ name, word, whole: isOrdinaryWord(word) })))
    .sort((a, b) => Number(a.whole) - Number(b.whole) || b.word.length - a.word.length);
  let masked = text;
  for (const { name, word, whole } of searches) {
    if (!masked.includes(word)) continue;
    const search = whole ? wholeWord(word) : word;
    masked = masked
      .split(placeholders)
      .map((part, index) => (index % 2 === 1 ? part : part.replaceAll(search, () => `{{env:${name}}}`)))
      .join('');
  }
  // Masking one value can leave another standing as a whole word.
  return masked === text ? text : maskSecrets(masked, secrets);
}

/** Masks secrets in text for a committed file. A secret such as "admin" is left, or nothing could speak of admins. */
export function maskerFor(project: Project): (text: string) => string {
  const secrets = new Map([...readSecrets(project)].filter(([, value]) => !isOrdinaryWord(value)));
  return (text) => maskSecrets(text.toWellFormed(), secrets);
}
