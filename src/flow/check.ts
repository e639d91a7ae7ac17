import { type Code, code } from './code.ts';
import type { Locator } from './locator.ts';
import { type Bindings, matcherOf, type Phrase } from './phrase.ts';
import { type ApiCall, type Masks, PROBES } from './probe.ts';
import { collapse } from './text.ts';

/** An assertion. */
export interface Check {
  is: keyof typeof CHECKS | (typeof PROBES)[number];
  tab: number;
  /** Absent where it is about the whole page. */
  on?: Locator;
  value?: Phrase;
  /** For `order`. */
  values?: Phrase[];
  /** For `count`. */
  count?: number;
  /** For `attribute`. */
  attribute?: StateAttribute;
  request?: ApiCall;
  /** For `screenshot`, with the name of its baseline. */
  masks?: Masks;
  name?: string;
  /** For `accessible`: the rules that are left out. */
  except?: string[];
}

export type StateAttribute = 'aria-pressed' | 'aria-expanded' | 'aria-selected';

/** What a check can see of an element, on the live page or in a tree that was read earlier. */
export interface Observed {
  visible: boolean;
  text: string;
  value?: string;
  checked: boolean;
  disabled: boolean;
  attributes: Partial<Record<StateAttribute, string>>;
}

export interface Sight {
  elements: Observed[];
  url: string;
  title: string;
  /** What relative URLs are relative to. */
  baseURL: string;
}

interface Trial extends Sight {
  check: Check;
  expected: string | RegExp;
  bindings: Bindings;
}

interface CheckKind {
  matcher: string;
  negated?: boolean;
  args?(check: Check): Code[];
  holds(trial: Trial): boolean;
}

const valueArgument = (check: Check) => [code.phrase(check.value ?? [])];
const single = (test: (element: Observed, trial: Trial) => boolean) => (trial: Trial) =>
  trial.elements.length === 1 && trial.elements.every((element) => test(element, trial));
const equals = (text: string, expected: string | RegExp) =>
  typeof expected === 'string' ? collapse(text) === collapse(expected) : expected.test(text);
const includes = (text: string, expected: string | RegExp) =>
  typeof expected === 'string' ? collapse(text).includes(collapse(expected)) : expected.test(text);

const CHECKS = {
  visible: { matcher: 'toBeVisible', holds: single((element) => element.visible) },
  hidden: {
    matcher: 'toBeHidden',
    holds: ({ elements }) => elements.length <= 1 && !elements[0]?.visible,
  },
  text: { matcher: 'toHaveText', args: valueArgument, holds: single(({ text }, it) => equals(text, it.expected)) },
  contains: {
    matcher: 'toContainText',
    args: valueArgument,
    holds: single(({ text }, it) => includes(text, it.expected)),
  },
  order: {
    matcher: 'toContainText',
    args: (check) => [code.list((check.values ?? []).map(code.phrase))],
    holds({ check, elements, bindings }) {
      const wanted = (check.values ?? []).map((value) => matcherOf(value, bindings));
      for (const { text } of elements) if (wanted[0] !== undefined && includes(text, wanted[0])) wanted.shift();
      return wanted.length === 0;
    },
  },
  value: {
    matcher: 'toHaveValue',
    args: valueArgument,
    holds: single(({ value }, { expected }) =>
      typeof expected === 'string' ? value === expected : expected.test(value ?? ''),
    ),
  },
  count: {
    matcher: 'toHaveCount',
    args: (check) => [code.value(check.count)],
    holds: ({ elements, check }) => elements.length === check.count,
  },
  checked: { matcher: 'toBeChecked', holds: single((element) => element.checked) },
  unchecked: { matcher: 'toBeChecked', negated: true, holds: single((element) => !element.checked) },
  enabled: { matcher: 'toBeEnabled', holds: single((element) => !element.disabled) },
  disabled: { matcher: 'toBeDisabled', holds: single((element) => element.disabled) },
  attribute: {
    matcher: 'toHaveAttribute',
    args: (check) => [code.value(check.attribute), ...valueArgument(check)],
    holds: single(
      ({ attributes }, { check, expected }) => !!check.attribute && attributes[check.attribute] === expected,
    ),
  },
  url: {
    matcher: 'toHaveURL',
    args: valueArgument,
    holds: ({ url, baseURL, expected }) =>
      typeof expected === 'string' ? URL.parse(expected, baseURL)?.href === url : expected.test(url),
  },
  title: { matcher: 'toHaveTitle', args: valueArgument, holds: ({ title, expected }) => equals(title, expected) },
} satisfies Record<string, CheckKind>;

export function isProbe({ is }: Check): boolean {
  return PROBES.some((probe) => probe === is);
}

function kindOf({ is }: Check): CheckKind {
  if (is in CHECKS) return CHECKS[is as keyof typeof CHECKS];
  throw new Error(`A ${is} check is no matcher on what the page shows.`);
}

/** Whether the printed assertion would pass right now. */
export function holds(check: Check, sight: Sight, bindings: Bindings): boolean {
  return kindOf(check).holds({ ...sight, check, bindings, expected: matcherOf(check.value ?? [], bindings) });
}

export function matcherCall(check: Check): { matcher: string; args: Code[] } {
  const kind = kindOf(check);
  return { matcher: `${kind.negated ? 'not.' : ''}${kind.matcher}`, args: kind.args?.(check) ?? [] };
}
