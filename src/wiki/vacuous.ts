// These read code whose comments are gone and whose strings and patterns are stand-ins.

/** The parts of `expect(subject).check(expected)`, without white space. `check` may start with `not.`. */
export interface Assertion {
  subject: string;
  check: string;
  expected: string;
}

const TELLING_LITERAL = /^(?:(''|""|``)|(\/\^?(?:(?:\.|\[\\s\\S\])\*\$?|\(\?:\)|\$)?\/)|.(?:body|html|:root).)$/;

/** What takes the place of a string or a pattern. Only the few that make an assertion empty are told apart. */
export function standInFor(literal: string): string {
  if (literal[0] === '`' && literal.includes('${')) return '"$"';
  const found = literal.length < 14 && literal !== '/^$/' && TELLING_LITERAL.exec(literal);
  return !found ? '""' : found[1] ? '"-"' : found[2] ? '"*"' : '"^"';
}

const VACUOUS = new RegExp(
  [
    // Constants on both sides.
    String.raw`^(?:true|false|null|undefined|[^a-zA-Z_$ \x80-\uffff])+ \S+ (?:true|false|null|undefined|[^a-zA-Z_$\x80-\uffff])*$`,
    // A value and itself.
    String.raw`^([^" ]+)(?<!\)) to(?:Be|Equal|StrictEqual) \1$`,
    String.raw`\|\|true toBe(?:Truthy | true)$`,
    // A locator, and a promise that nobody awaited, is an object whatever the page shows.
    String.raw`^page(?:\.\S+\))? (?:toBeTruthy|toBeDefined|not\.toBe(?:Null|Undefined|Falsy)) $`,
    String.raw`(?:count\(\)|length)\)? toBeGreaterThan(?:OrEqual 0| -1)$`,
    String.raw`^page\.locator\("\^"\) toBe(?:Visible|Attached) `,
    ' toContain(?:Text)? "-"(?:,|$)',
    String.raw` to(?:Have(?:Text|URL|Title|Value)|ContainText|Match) "\*"[a-z]*(?:,|$)`,
  ].join('|'),
);

/** Whether an assertion holds whatever the app does. `code` is where a name in it may have been given its value. */
export function isVacuous({ subject, check, expected }: Assertion, code: string): boolean {
  const value = /^\w+$/.test(subject)
    ? new RegExp(String.raw`\bconst\s+${subject}\s*=\s*(true|false|\d+|page\b[^;\n]*)\s*[;\r\n]`).exec(code)?.[1]
    : undefined;
  return VACUOUS.test(`${value?.replace(/\s/g, '') ?? subject} ${check} ${expected}`);
}
