export const VERBS = [
  'click',
  'dblclick',
  'rightclick',
  'hover',
  'check',
  'uncheck',
  'fill',
  'type',
  'press',
  'select',
  'upload',
  'drag',
  'scroll',
  'dialog',
  'goto',
  'back',
  'reload',
  'tab',
  'expect',
  'request',
] as const;

export const CONDITIONS = [
  'visible',
  'hidden',
  'text',
  'value',
  'count',
  'checked',
  'unchecked',
  'enabled',
  'disabled',
  'url',
  'title',
  'screenshot',
  'accessible',
] as const;

/** The `value` of a request: a method, which is GET if left out, and a path or a URL. */
export const REQUEST_LINE =
  /^\s*(?:(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\s+)?((?:\.?\/|https?:|localhost|\w[\w.-]*[/:]).*)$/i;
export const REQUEST_FIELDS = ['body', 'status', 'fields', 'signedOut'] as const;

export type Verb = (typeof VERBS)[number];

/** A step as an agent writes it. */
export interface Step {
  do: Verb;
  on?: string;
  in?: string;
  to?: string;
  value?: string;
  is?: (typeof CONDITIONS)[number];
  /** The number, from 1, of the guard's criterion that an `expect` or a `request` proves. */
  criterion?: number;
  /** What a request sends: JSON, a form or plain text. */
  body?: string;
  /** What it expects of the answer. `fields` is JSON. */
  status?: number;
  fields?: string;
  signedOut?: boolean;
}

const NEEDS: Record<Verb, ('on' | 'to' | 'value')[]> = {
  click: ['on'],
  dblclick: ['on'],
  rightclick: ['on'],
  hover: ['on'],
  check: ['on'],
  uncheck: ['on'],
  fill: ['on', 'value'],
  type: ['on', 'value'],
  press: ['value'],
  select: ['on', 'value'],
  upload: ['on', 'value'],
  drag: ['on', 'to'],
  scroll: [],
  dialog: ['value'],
  goto: ['value'],
  back: [],
  reload: [],
  tab: ['value'],
  expect: [],
  request: ['value'],
};

/** The fields that a step needs and does not have. */
export function missingFields(step: Step): string[] {
  const needed = [...NEEDS[step.do]];
  if (step.do === 'expect') {
    const is = step.is ?? 'visible';
    if (!['url', 'title', 'screenshot', 'accessible'].includes(is)) needed.push('on');
    if (['text', 'value', 'count', 'url', 'title'].includes(is)) needed.push('value');
  }
  return needed.filter((field) => step[field] === undefined);
}
