import { type Code, code } from './code.ts';
import { includedPart, isPattern, type Phrase } from './phrase.ts';

export type TextHandle = 'text' | 'label' | 'placeholder' | 'title' | 'alt';

export interface CssPart {
  by: 'css';
  tag?: string;
  className?: string;
  /** Without a value, the attribute only has to be there. */
  attribute?: { name: string; value?: string };
}

export type LocatorPart =
  | { by: 'role'; role: string; name?: Phrase }
  | { by: TextHandle; text: Phrase }
  | { by: 'testid'; id: string }
  | CssPart
  /** A selector as an agent wrote it, which only the live page can resolve. */
  | { by: 'selector'; css: string }
  /** Keeps the elements that hold a match for another locator. */
  | { by: 'having'; inner: Locator }
  /** Keeps the elements whose text includes a phrase. */
  | { by: 'containing'; text: Phrase }
  | { by: 'parent' | 'visible' | 'frame' }
  | { by: 'position'; index: number };

/** A chain of Playwright locator calls, from the page inwards. */
export type Locator = readonly LocatorPart[];

const TEXT_METHODS: Record<TextHandle, string> = {
  text: 'getByText',
  label: 'getByLabel',
  placeholder: 'getByPlaceholder',
  title: 'getByTitle',
  alt: 'getByAltText',
};

export function locatorCode(locator: Locator, tab: number): Code {
  return locator.reduce((of, part) => partCode(of, part, tab), code.tab(tab));
}

function partCode(of: Code, part: LocatorPart, tab: number): Code {
  switch (part.by) {
    case 'role': {
      const fields = part.name ? { name: textCode(part.name), ...exactly(part.name) } : {};
      return code.call(of, 'getByRole', code.value(part.role), ...code.options(fields));
    }
    case 'testid':
      return code.call(of, 'getByTestId', code.value(part.id));
    case 'css':
      return code.call(of, 'locator', code.value(cssSelector(part)));
    case 'selector':
      return code.call(of, 'locator', code.value(part.css));
    case 'having':
      return code.call(of, 'filter', ...code.options({ has: locatorCode(part.inner, tab) }));
    case 'containing':
      return code.call(of, 'filter', ...code.options({ hasText: code.phrase(part.text) }));
    case 'parent':
      return code.call(of, 'locator', code.value('..'));
    case 'visible':
      return code.call(of, 'locator', code.value('visible=true'));
    case 'frame':
      return code.call(of, 'contentFrame');
    case 'position':
      return part.index === 0 ? code.call(of, 'first') : code.call(of, 'nth', code.value(part.index));
    default:
      return code.call(of, TEXT_METHODS[part.by], textCode(part.text), ...code.options(exactly(part.text)));
  }
}

function textCode(phrase: Phrase): Code {
  return code.phrase(includedPart(phrase) ?? phrase);
}

// Without this, "Publish" also finds "Publish later" on the day that "Publish" is gone.
function exactly(phrase: Phrase): Record<string, Code> {
  return isPattern(phrase) ? {} : { exact: code.value(true) };
}

export function cssSelector({ tag = '', className, attribute }: CssPart): string {
  const start = tag.replaceAll(':', '\\:') + (className ? `.${className}` : '');
  if (!attribute) return start;
  const { name, value } = attribute;
  if (value === undefined) return `${start}[${name}]`;
  if (name === 'id' && /^[a-z][\w-]*$/i.test(value)) return `${start}#${value}`;
  return `${start}[${name}="${value.replace(/["\\]/g, '\\$&').replace(/[\n\r\f]/g, (end) => `\\${end.charCodeAt(0).toString(16)} `)}"]`;
}

/** The same locator with each of its phrases passed through `change`. */
export function mapPhrases(locator: Locator, change: (phrase: Phrase) => Phrase): Locator {
  return locator.map((part) => {
    if (part.by === 'having') return { ...part, inner: mapPhrases(part.inner, change) };
    if (part.by === 'role') return part.name ? { ...part, name: change(part.name) } : part;
    return 'text' in part ? { ...part, text: change(part.text) } : part;
  });
}

export function phrasesIn(locator: Locator): Phrase[] {
  const phrases: Phrase[] = [];
  mapPhrases(locator, (phrase) => {
    phrases.push(phrase);
    return phrase;
  });
  return phrases;
}

export function usesPosition(locator: Locator): boolean {
  return locator.some((part) => part.by === 'position');
}
