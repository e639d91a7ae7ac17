// These read code whose comments are gone and whose strings are stand-ins, so every bracket in it is a real one.

/** A quick test of a whole source: without a match, all of its code runs. */
export const MAY_BE_OFF = /\.\s*(?:skip|fixme|fail|catch)\b|\b(?:return\s*[;}\r\n]|try\s*\{|if\s*\()/;

const MARK = String.raw`(?:test|it|describe|step|setup)\w*(?:\s*\.\s*(?:describe|serial|parallel|step))*\s*\.\s*(?:skip|fixme|fail)`;

/** A condition that is false, or that asks the page first: what it guards is passed over when the app is broken. */
const MAY_NOT_HOLD = /^\s*(?:false|0)\s*$|^[\s(]*await\b[\s\S]*\.\s*(?:isVisible|count)\s*\(/;

type Cut = [from: number, to: number] | undefined;

/** Each way to switch code off, and the part that it takes out. `after` is where the pattern's match ends. */
const SWITCHES: [pattern: string, cut: (code: string, at: number, after: number) => Cut][] = [
  // test.skip('title', …) takes out its own body.
  [
    String.raw`\b(${MARK})\s*\((?=\s*(?:"[^"]*"\s*,|async\b|\(\s*\)\s*=>\s*\{))`,
    (code, at, after) => [at, closing(code, after) + 1],
  ],
  // test.skip() and a bare return take out the rest of their block.
  [
    String.raw`\b(${MARK})\s*\(\s*(?:true\b|\))|\breturn[ \t]*(?=[;}\r\n])`,
    (code, at) => (isConditional(code, at) ? undefined : [at, closing(code, at)]),
  ],
  [
    String.raw`\bif\s*\(`,
    (code, at, after) => {
      const end = closing(code, after) + 1;
      const body = end + code.slice(end).search(/\S|$/);
      const to = code[body] === '{' ? closing(code, body + 1) + 1 : body + code.slice(body).search(/;|\)\r?\n|$/);
      return MAY_NOT_HOLD.test(code.slice(after, end - 1)) ? [at, to] : undefined;
    },
  ],
  // An assertion whose failure is swallowed cannot fail.
  [
    String.raw`\btry\s*\{`,
    (code, at, after) => {
      const end = closing(code, after) + 1;
      const handler = /^\s*catch[^{]*\{/.exec(code.slice(end))?.[0];
      return handler && !rethrows(code, end + handler.length) ? [at, end] : undefined;
    },
  ],
  [
    String.raw`\)\s*\.\s*catch\s*\(`,
    (code, at, after) =>
      rethrows(code, after) ? undefined : [code.lastIndexOf('await', opening(code, at)), after - 1],
  ],
];

/** The code that runs and can fail its test, and the first mark, such as `test.skip`, that took any out. */
export function liveCode(whole: string): { code: string; skipped?: string } {
  let code = whole;
  let skipped: string | undefined;
  for (const [pattern, cutAt] of SWITCHES) {
    const search = new RegExp(pattern, 'g');
    for (let found = search.exec(code); found; found = search.exec(code)) {
      const [from = -1, to] = cutAt(code, found.index, search.lastIndex) ?? [];
      if (from < 0) continue;
      skipped ??= found[1]?.replace(/\s/g, '');
      code = code.slice(0, from) + code.slice(to);
      search.lastIndex = from;
    }
  }
  return { code, skipped };
}

function rethrows(code: string, from: number): boolean {
  return /\bthrow\b/.test(code.slice(from, closing(code, from)));
}

/** Whether a statement stands right after a condition, or in a block that is not a function's. */
function isConditional(code: string, at: number): boolean {
  const endOf = (position: number) => code.slice(0, position).trimEnd();
  const keywordBefore = (text: string) =>
    (text.endsWith(')') ? endOf(opening(code, text.length - 1)) : text).slice(-10);
  const block = opening(code, at);
  return [endOf(at), block < 0 ? '' : endOf(block)].some((text) =>
    /(?:\b(?:if|else|for|while|switch|catch)|[&|?:])$/.test(keywordBefore(text)),
  );
}

// It steps over a few plain pairs of brackets at a time, which are most of a spec's.
const NEXT_BRACKET = /[^(){}]*(?:(?:\([^(){}]*\)|\{[^(){}]*\})[^(){}]*){0,8}[(){}]/y;

/** Where the bracket that is open at `from` closes. */
export function closing(code: string, from: number): number {
  let depth = 1;
  NEXT_BRACKET.lastIndex = from;
  while (NEXT_BRACKET.test(code)) {
    const sign = code[NEXT_BRACKET.lastIndex - 1];
    depth += sign === '(' || sign === '{' ? 1 : -1;
    if (depth === 0) return NEXT_BRACKET.lastIndex - 1;
  }
  return code.length;
}

/** Where the bracket that is open just before `from` opened, or -1. */
function opening(code: string, from: number): number {
  let depth = 1;
  let at = from;
  while (depth > 0 && --at >= 0) {
    if (code[at] === ')' || code[at] === '}') depth++;
    else if (code[at] === '(' || code[at] === '{') depth--;
  }
  return at;
}
