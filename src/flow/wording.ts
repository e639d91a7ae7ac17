import type { Action } from './action.ts';
import { plainValue } from './chain.ts';
import type { Check } from './check.ts';
import { cssSelector, type Locator, type LocatorPart } from './locator.ts';
import { type Phrase, showPhrase } from './phrase.ts';
import type { ApiField, Masks } from './probe.ts';
import { clip, tidy } from './text.ts';

function quoted(phrase: Phrase = [], length = 60): string {
  return `"${clip(tidy(showPhrase(phrase)), length)}"`;
}

/** A name or key, without the marks of the counters and glyphs around it. */
function named(phrase: Phrase): string {
  return quoted([showPhrase(phrase).replace(/^…|…$/g, '')]);
}

function describePart(part: LocatorPart, spell: typeof named): string | undefined {
  if (part.by === 'role') return part.name ? spell(part.name) : `the ${part.role}`;
  if (part.by === 'testid') return quoted([part.id]);
  if (part.by === 'css' && part.attribute?.value && (part.tag === 'use' || part.attribute.name === 'data-icon'))
    return `the ${quoted([part.attribute.value.replace(/^#/, '')])} icon`;
  if (part.by === 'css') return part.attribute?.name === 'contenteditable' ? 'the editor' : cssSelector(part);
  if (part.by === 'selector') return part.css;
  if (part.by === 'having') return describeLocator(part.inner);
  return 'text' in part ? spell(part.text) : undefined;
}

/** A locator in a few words: what it finds, and in what. */
export function describeLocator(locator: Locator, spell = named): string {
  const names: { name: string; isSelector: boolean }[] = [];
  for (const part of locator.slice(locator.findLastIndex(({ by }) => by === 'frame') + 1)) {
    const name = describePart(part, spell);
    if (part.by === 'having' || part.by === 'containing') names.pop();
    if (name) names.push({ name, isSelector: part.by === 'css' });
  }
  const [scope, own] = [names.at(-2), names.at(-1)];
  // A class that only narrows the search tells a reader nothing.
  return scope && own && (!scope.isSelector || own.isSelector) ? `${own.name} in ${scope.name}` : (own?.name ?? '');
}

const TITLES: Record<Action['do'], (on: string, value: string, to: string) => string> = {
  click: (on) => `Click ${on}`,
  dblclick: (on) => `Double-click ${on}`,
  rightclick: (on) => `Right-click ${on}`,
  hover: (on) => `Hover over ${on}`,
  check: (on) => `Check ${on}`,
  uncheck: (on) => `Uncheck ${on}`,
  fill: (on) => `Fill in ${on}`,
  type: (on) => `Type into ${on}`,
  press: (on, value) => `Press ${value}${on && ` in ${on}`}`,
  select: (on, value) => `Select "${value}" in ${on}`,
  upload: (_, value) => `Upload ${value}`,
  chooseFile: (on, value) => `Upload ${value} with ${on}`,
  drag: (on, _, to) => `Drag ${on} onto ${to}`,
  scroll: (on, _, to) => `Scroll${on && ` ${on}`} ${to ? `to ${to}` : 'down'}`,
  goto: (_, value) => `Open ${value}`,
  back: () => 'Go back',
  reload: () => 'Reload',
  tab: () => 'Switch tabs',
};

export function describeAction(action: Action): string {
  const value = clip(showPhrase(action.value ?? []), 80);
  return TITLES[action.do](describeLocator(action.on ?? []), value, describeLocator(action.to ?? []));
}

export function describeField({ path, expected }: ApiField): string {
  const name = clip(showPhrase(path), 100);
  if (typeof expected === 'string') return `${name} is ${expected}`;
  return `${name} is ${expected.kind === 'phrase' ? quoted(expected.phrase, 100) : JSON.stringify(plainValue(expected))}`;
}

export function describeMasks({ texts, contents, pixels, extras }: Masks): string[] {
  return [
    ...texts.map((text) => `the text ${quoted(text)}`),
    ...contents.map((on) => `the content of ${describeLocator(on)}`),
    ...[...pixels, ...extras].map((on) => describeLocator(on)),
  ];
}

export function describeCheck(check: Check): string {
  const subject = describeLocator(check.on ?? [], (phrase) => quoted(phrase, 100));
  const value = quoted(check.value, 100);
  if (check.request) {
    const { method, address, status, signedOut } = check.request;
    return `${method} ${clip(showPhrase(address), 100)} answers ${status}${signedOut ? ' when signed out' : ''}`;
  }
  switch (check.is) {
    case 'screenshot':
      return `${subject || 'the page'} looks like its baseline`;
    case 'accessible':
      return `${subject || 'the page'} is accessible${check.except?.length ? `, but for ${check.except.join(', ')}` : ''}`;
    case 'url':
      return `the URL is ${value}`;
    case 'title':
      return `the title is ${value}`;
    case 'text':
      return `${subject} reads ${value}`;
    case 'contains':
      return `${subject} holds ${value}`;
    case 'value':
      return `${subject} has the value ${value}`;
    case 'count':
      return `${subject} matches ${check.count}`;
    case 'order':
      return `the order is ${check.values?.map((item) => quoted(item, 30)).join(', ')}`;
    case 'attribute':
      return `${subject} has ${check.attribute}=${value}`;
    default:
      return `${subject} is ${check.is}`;
  }
}
