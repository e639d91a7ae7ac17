import type { CssPart, Locator } from '../../flow/locator.ts';
import { isField, type PageNode } from '../../flow/page-node.ts';
import { allowingWhitespace, isPattern, type Phrase, phraseOf, REST, soughtPhrase } from '../../flow/phrase.ts';
import { collapse, hasLetters, tidy } from '../../flow/text.ts';
import { directText, labelOf, matchedText, shownText, sourceText } from '../tree/node-text.ts';
import { isFrame, walk } from '../tree/page-tree.ts';
import { classesOf, type Run } from '../tree/query.ts';
import { iconHandles } from './icons.ts';
import { isChosenName, isMeaningfulClass } from './stable-names.ts';
import { tellsTime, withoutCounters, withoutGlyphs, withVaryingParts } from './varying.ts';

/** The ways to find an element by itself, each list best first. */
export interface Handles {
  /** What users see it by, and its test id. */
  telling: Locator[];
  /** As distinct, but more likely to change or harder to read. */
  spare: Locator[];
  /** They say only what kind of thing it is, and want a container that says which. */
  vague: Locator[];
}

const LONGEST_TEXT = 100;
const STATE_ATTRIBUTE =
  /^data-(v-|state|active|selected|checked|disabled|focus|hover|open|highlighted|orientation|side|align|size|variant|slot|theme|headlessui|radix|react|hover-source|placeholder|.*(color|style|ripple))/;

/** A text as a locator should hold it: no glyphs, no secrets, and cut where it is long. */
export function wordsOf(text: string, { bindings }: Run): Phrase {
  const whole = soughtPhrase(collapse(text), bindings);
  const [first] = whole;
  if (typeof first !== 'string' || first.length <= LONGEST_TEXT) return withoutGlyphs(whole);
  const start = [...first].slice(0, 60).join('').replace(/ \S*$/, '');
  return [REST, ...withoutGlyphs([start]), REST];
}

/** Fits a phrase to the whitespace that a node has in its source. */
export function forSourceOf(node: PageNode, phrase: Phrase): Phrase {
  return sourceText(node) === matchedText(node) ? phrase : allowingWhitespace(phrase);
}

export function handlesOf(node: PageNode, run: Run): Handles {
  const handles: Handles = { telling: [], spare: [], vague: [] };
  const { attributes = {}, tag } = node;
  const role = node.ariaHidden ? undefined : node.role;
  const add = (text: string | undefined, part: (phrase: Phrase) => Locator[number], counts = true) => {
    if (!text || !tidy(text) || !text.isWellFormed()) return;
    const exact = wordsOf(text, run);
    const steady = counts ? steadied(node, exact) : exact;
    handles.telling.push([part(steady)]);
    if (JSON.stringify(steady) !== JSON.stringify(exact)) handles.spare.push([part(exact)]);
  };

  const content = isField(node) ? tidy(node.value ?? '') || shownText(node) : '';
  const namedByContent =
    !!content &&
    tidy(node.name ?? '').includes(content) &&
    !node.labels?.some((label) => label === node.name && !label.endsWith(content)) &&
    !attributes['aria-label'] &&
    node.name !== attributes.placeholder;
  const isChoice = role === 'option' || role === 'radio';
  // A password field has no role by the standard, whatever Playwright makes of it.
  // A placeholder such as "5432" is a sample or a default, and follows what the other fields hold.
  const sample = attributes.placeholder && !hasLetters(attributes.placeholder) ? attributes.placeholder : undefined;
  if (role && !namedByContent && !node.password && attributes.type !== 'file' && node.name !== sample)
    add(node.name, (name) => ({ by: 'role', role, name }), !isChoice);
  if (!namedByContent) add(node.labels?.[0], (text) => ({ by: 'label', text }), !isChoice);
  else if (role) handles.telling.push(...namedBeforeContent(role, node, content, run));
  if (!sample) add(attributes.placeholder, (text) => ({ by: 'placeholder', text }), false);
  const testId = attributes[run.testIdAttribute];
  if (isChosenName(testId)) handles.telling.push([{ by: 'testid', id: testId }]);
  if (!isField(node) && (directText(node) || (role && node.act)))
    add(matchedText(node), (text) => ({ by: 'text', text: forSourceOf(node, text) }), !isChoice);
  add(attributes.alt, (text) => ({ by: 'alt', text }));
  add(attributes.title, (text) => ({ by: 'title', text }));

  handles.spare.unshift(...attributeHandles(node, run).map((part) => [part]));
  if (!labelOf(node)) handles.spare.push(...iconHandles(node));
  if (sample) handles.spare.push([{ by: 'placeholder', text: wordsOf(sample, run) }]);
  if (role && role !== 'paragraph') handles.vague.push([{ by: 'role', role }]);
  if (attributes.contenteditable !== undefined)
    handles.vague.push([{ by: 'css', attribute: { name: 'contenteditable' } }]);
  const { type } = attributes;
  const byType: Locator[] = type ? [[{ by: 'css', tag, attribute: { name: 'type', value: type } }]] : [];
  const byClass = classesOf(node)
    .filter(isMeaningfulClass)
    .slice(0, 4)
    .map(
      (className): Locator => [{ by: 'css', ...(/^(input|textarea|select|iframe)$/.test(tag) && { tag }), className }],
    );
  // Nearly every field is of type "text", so the next one added would match too.
  handles.vague.push(...(type === 'text' || type === 'button' ? [...byClass, ...byType] : [...byType, ...byClass]));
  if (tag !== 'div' && tag !== 'span') handles.vague.push([{ by: 'css', tag }]);
  return handles;
}

/** For a select named "Country France" after its caption and its value: the caption, and anything after it. */
function namedBeforeContent(role: string, node: PageNode, content: string, run: Run): Locator[] {
  const caption = tidy(node.name ?? '')
    .replace(content, '')
    .trim();
  return hasLetters(caption) ? [[{ by: 'role', role, name: [REST, ...wordsOf(caption, run), REST] }]] : [];
}

function steadied(node: PageNode, exact: Phrase): Phrase {
  const badges = [...walk(node)]
    .slice(1, 30)
    .map(directText)
    .filter((text) => /^\d+\+?$/.test(text));
  const timeless = withVaryingParts(exact, (text) => !tellsTime(text));
  // A name that is only a date or a time, as in a calendar, is what picks the element.
  const keepsWords = !isPattern(timeless) || timeless.some((piece) => typeof piece === 'string' && hasLetters(piece));
  return withoutCounters(keepsWords ? timeless : exact, badges);
}

function attributeHandles(node: PageNode, run: Run): CssPart[] {
  const { attributes = {}, tag } = node;
  const parts: CssPart[] = [];
  const add = (name: string, withTag: boolean) => {
    const value = attributes[name] ?? '';
    if (phraseOf(value, run.bindings).every((piece) => typeof piece === 'string'))
      parts.push({ by: 'css', ...(withTag && { tag }), attribute: { name, value } });
  };
  if (isChosenName(attributes.name)) add('name', true);
  if (isChosenName(attributes.id)) add('id', false);
  for (const name of ['href', ...(isFrame(node) ? ['src'] : [])])
    if (/^[#/.]*[a-z][a-z/#._-]*$/i.test(attributes[name] ?? '')) add(name, true);
  for (const [name, value] of Object.entries(attributes)) if (isNamingData(name, value, run)) add(name, false);
  return parts;
}

/** Whether an attribute is a `data-` one that says which element this is, and not what state it is in. */
export function isNamingData(name: string, value: string, run: Run): boolean {
  return (
    /^data-[\w-]+$/.test(name) &&
    name !== run.testIdAttribute &&
    !STATE_ATTRIBUTE.test(name) &&
    isChosenName(value) &&
    !/^(true|false)$/.test(value)
  );
}
