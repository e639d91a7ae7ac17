import type { Dice } from '../dice.ts';
import { all } from './dom.ts';

const REFERENCES = ['for', 'aria-controls', 'aria-labelledby', 'aria-describedby', 'aria-owns'];

export function wordsIn(text: string): string[] {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return spaced.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

export function camelCase(words: string[]): string {
  return words.join(' ').replace(/ (.)/g, (_, letter: string) => letter.toUpperCase());
}

/** An id, a test id or a class after a change of naming convention. */
export function respelled(name: string, dice: Dice): string {
  const words = wordsIn(name);
  const spellings = [
    camelCase(words),
    words.join('_'),
    `app-${words.slice(-2).join('-')}`,
    `${words.slice(0, -1).join('-') || 'ui'}__${words.at(-1)}`,
    `${name}-v2`,
  ];
  return dice.pick(spellings.filter((spelling) => spelling !== name)) ?? name;
}

/** Makes the style rules for a selector hold for its new name too. */
function copyRules(from: string, to: string): void {
  const mention = new RegExp(`${from.replace(/[^\w-]/g, '\\$&')}(?![\\w-])`, 'g');
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]).map(({ cssText }) => cssText);
  const copies = rules.filter((rule) => rule.includes(from)).map((rule) => rule.replace(mention, () => to));
  document.head.append(Object.assign(document.createElement('style'), { textContent: copies.join('\n') }));
}

export function renameClass(old: string, name: string): string {
  for (const element of all(`.${CSS.escape(old)}`)) element.classList.replace(old, name);
  copyRules(`.${CSS.escape(old)}`, `.${CSS.escape(name)}`);
  return `class ${old} → ${name}`;
}

/** On every element that has the same value, and in whatever refers to it. */
export function renameAttribute(attribute: string, old: string, value: string): string {
  for (const name of attribute === 'id' ? ['id', ...REFERENCES] : [attribute])
    for (const element of all(`[${name}="${CSS.escape(old)}"]`)) element.setAttribute(name, value);
  if (attribute === 'id') copyRules(`#${CSS.escape(old)}`, `#${CSS.escape(value)}`);
  return `${attribute} ${old} → ${value}`;
}
