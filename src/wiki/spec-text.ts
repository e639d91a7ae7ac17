import { closing, liveCode, MAY_BE_OFF } from './live-code.ts';
import { keyOf } from './names.ts';
import { isVacuous, standInFor } from './vacuous.ts';

/** A `test.step` titled "Criterion 2: …" that holds an assertion, or an `expect` with that message. */
export interface Claim {
  number: number;
  text: string;
}

export interface SpecText {
  claims: Claim[];
  /** What keeps a test in the file from running, such as `test.skip`. */
  skipped?: string;
}

// Comments, strings, and regular expressions, which can only stand where a value starts.
const NOT_CODE =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|'(?:\\[\s\S]|[^'\\\n])*'|"(?:\\[\s\S]|[^"\\\n])*"|`(?:\\[\s\S]|[^`\\])*`|\/(?<=[(,=:[!&|?>]\s*\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//g;
const ASSERTION = /(\bawait\s+|\breturn\s+|=>\s*)?\bexpect(\s*\.\s*(?:soft|poll))?\s*\(/g;
const MATCHER = /^\)((?:\s*\.\s*(?:not|resolves|rejects))*)\s*\.\s*(to\w+)\s*\(/;
/** Matchers that assert nothing unless they are awaited. */
const WAITS =
  /^to(?:Be(?:Visible|Hidden|Checked|Enabled|Disabled|Editable|Empty|Focused|Attached|InViewport|OK)|Have(?!Length|Property|Been)|Contain(?:Text|Class)|MatchAria|Pass)/;

export function criterionTitle({ number, text }: Claim): string {
  return `Criterion ${number}: ${text}`;
}

/** A claim holds for the criterion with its words, wherever that has moved. Without words, its number decides. */
export function isClaimed(claims: Claim[], criterion: string, number: number): boolean {
  return (
    claims.some((claim) => (claim.text === '' ? claim.number === number : claim.text === criterion)) ||
    claims.some(({ text }) => keyOf(text) === keyOf(criterion))
  );
}

/**
 * What a spec's source says about criteria, without running or parsing it: hooks have no time for a parser.
 * `readSupport` gives the support file, where the steps of a sign-in are.
 */
export function readSpecText(source: string, readSupport: () => string = () => ''): SpecText {
  if (!/skip|fixme|fail|riterion \d|await signIn/.test(source)) return { claims: [] };
  const mayBeOff = MAY_BE_OFF.test(source);
  const signsIn = source.includes('await signIn');
  const labels: Claim[] = [];
  const bare = bareCode(mayBeOff || signsIn ? source : fromFirstCriterion(source), labels);
  const { code, skipped } = mayBeOff ? liveCode(bare) : { code: bare };
  const signIns = signsIn ? [...code.matchAll(/\bawait\s+(signIn[^a-z][^\s(]*)\s*\(/g)] : [];
  const called = signIns.map(([, name]) => liveCode(bodyOf(bareCode(readSupport(), labels), `${name}`)).code);
  return { claims: [code, ...called].flatMap((part) => claimsIn(part, labels)), skipped };
}

/** Leaves out the statements before it, unless a comment or a string that spans rows may have begun in them. */
function fromFirstCriterion(source: string): string {
  const before = source.slice(0, source.lastIndexOf(';\n', source.indexOf('riterion ')) + 1);
  return before.includes('/*') || before.includes('`') ? source : source.slice(before.length);
}

/** Without comments, and with stand-ins for strings. A string that names a criterion becomes its place in `labels`. */
function bareCode(source: string, labels: Claim[]): string {
  return source.replace(NOT_CODE, (token) => {
    if (token[0] === '/') return token[1] === '/' || token[1] === '*' ? ' ' : standInFor(token);
    const label = token.startsWith('riterion ', 2) && /^.[Cc]riterion (\d+)\b[:.]?(.*).$/s.exec(token);
    if (!label) return standInFor(token);
    return `"${labels.push({ number: Number(label[1]), text: unescaped(label[2] as string).trim() }) - 1}"`;
  });
}

function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(/\\(?:u\{(\w+)\}|u(\w{4})|x(\w{2})|(.))/g, (_, long, short, byte, sign) =>
    sign ? (/[nrt]/.test(sign) ? ' ' : sign) : String.fromCodePoint(Number.parseInt(long ?? short ?? byte, 16) || 32),
  );
}

function bodyOf(code: string, name: string): string {
  const start = code.indexOf(`function ${name}(`);
  const open = start < 0 ? -1 : code.indexOf('{', closing(code, code.indexOf('(', start) + 1));
  return open < 0 ? '' : code.slice(open + 1, closing(code, open + 1));
}

function claimsIn(code: string, labels: Claim[]): Claim[] {
  const claims: Claim[] = [];
  const label = /(\.\s*step\s*\(\s*)?"(\d+)"/g;
  for (let found = label.exec(code); found; found = label.exec(code)) {
    const end = closing(code, label.lastIndex);
    const holds = found[1]
      ? assertionsIn(code.slice(label.lastIndex, end), 1).length > 0
      : assertionsIn(code).includes(end);
    if (holds) claims.push(labels[Number(found[2])] as Claim);
  }
  return claims;
}

const squeezed = (code: string) => code.replace(/\s+/g, '');

/** Where the `expect(…)` of each assertion that can fail closes. */
function assertionsIn(code: string, most = Number.POSITIVE_INFINITY): number[] {
  const ends: number[] = [];
  ASSERTION.lastIndex = 0;
  while (ends.length < most) {
    const found = ASSERTION.exec(code);
    if (!found) break;
    const end = closing(code, ASSERTION.lastIndex);
    const [call, chain = '', matcher = ''] = MATCHER.exec(code.slice(end, end + 200)) ?? [];
    if (!call || (!found[1] && (WAITS.test(matcher) || found[2]?.endsWith('poll')))) continue;
    const from = end + call.length;
    const subject = squeezed(code.slice(ASSERTION.lastIndex, end)).replace(/(?:,"[^"]*")?,?$/, '');
    const check = chain.includes('not') ? `not.${matcher}` : matcher;
    const expected = squeezed(code.slice(from, closing(code, from)));
    // What `resolves` looks at is the promise's value.
    if (chain.includes('re') || !isVacuous({ subject, check, expected }, code)) ends.push(end);
  }
  return ends;
}
