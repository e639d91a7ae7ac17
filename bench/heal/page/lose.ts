import { genericWording } from '../words/generic.ts';
import { captionsOf, splitShortcut, unused } from './captions.ts';
import { all, type Change, isField, isMovable, isShown, labelsOf, lookOf, type Subject, unitOf } from './dom.ts';
import { copyComponents, giveHandler } from './handlers.ts';
import { camelCase, renameAttribute, wordsIn } from './names.ts';

const ICON = 'i[class*="fa-"]';
const OTHER_ICONS = ['fa-print', 'fa-share-alt', 'fa-lock', 'fa-star', 'fa-flag'];
const SAYS_PURPOSE = /^(name|formaction|aria-controls|data-(?!state|slate).+)$/;

/** A bug may hit one row, and a change of the template hits all. */
function reach({ control, twins, dice }: Subject): [controls: HTMLElement[], extent: string] {
  if (twins.length === 0) return [[control], ''];
  return dice.chance(0.5) ? [[control], ' in its own row only'] : [[control, ...twins], ' in every row'];
}

export const remove: Change = (subject) => {
  const row = subject.control.closest(subject.conventions.rows);
  if (row && isMovable(row) && subject.dice.chance(0.25)) {
    row.remove();
    return 'removed with its row';
  }
  const [controls, extent] = reach(subject);
  for (const element of controls.flatMap((control) => [unitOf(control), ...labelsOf(control)])) element.remove();
  return `removed${extent}`;
};

/** The last word of a name gives way, as do the words of the old caption, and the app's prefix stays. */
function nameFor(old: string, oldWords: string[], words: string[]): string {
  const prefix = wordsIn(old).slice(0, -1);
  return [...prefix.filter((word) => !oldWords.includes(word)), ...words].join('-');
}

function replace(old: HTMLElement, caption: string, icon: string | undefined, { conventions }: Subject): string {
  const words = wordsIn(caption);
  const oldWords = captionsOf(old).flatMap(({ text }) => wordsIn(text));
  const restoreLook = lookOf(old);
  const fresh = old.cloneNode(true) as HTMLElement;
  const handler = giveHandler(old, fresh, camelCase(['handle', ...words]));
  const saysOldPurpose = (name: string) =>
    name.startsWith('/') || oldWords.some((word) => word.length > 2 && name.toLowerCase().includes(word));
  copyComponents(old, fresh, (name) => (saysOldPurpose(name) ? nameFor(name, oldWords, words) : name));
  old.replaceWith(fresh);
  for (const place of captionsOf(fresh)) place.set(caption);
  for (const element of [fresh, ...all('*', fresh)]) {
    if (element.id) renameAttribute('id', element.id, nameFor(element.id, oldWords, words));
    for (const { name, value } of element.attributes)
      if (SAYS_PURPOSE.test(name)) element.setAttribute(name, nameFor(value, oldWords, words));
    for (const className of [...element.classList]) {
      const [start] = conventions.purposeClass?.exec(className) ?? [];
      if (start) element.classList.replace(className, start + words.join('-'));
    }
  }
  if (icon) fresh.querySelector(ICON)?.setAttribute('class', `fa ${icon}`);
  const href = fresh.getAttribute('href');
  if (href && href !== '#') fresh.setAttribute('href', href.replace(/[^/#]*$/, words.join('-')));
  if (fresh.hasAttribute('autocomplete')) fresh.setAttribute('autocomplete', 'off');
  if (fresh instanceof HTMLSelectElement)
    fresh.replaceChildren(...['None', 'Standard'].map((text) => new Option(text)));
  if (fresh.matches('textarea, input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=file])'))
    Object.assign(fresh, { defaultValue: '', value: '' });
  restoreLook(fresh);
  return handler;
}

export const swap: Change = (subject) => {
  const { control, conventions, dice } = subject;
  const wordings = captionsOf(control).map((caption) => splitShortcut(caption.text)[0]);
  const [text] = wordings;
  // A control without words is told from another by its icon.
  const icon = !text && control.querySelector(ICON) ? dice.pick(OTHER_ICONS) : undefined;
  const listed = wordings.map((wording) => conventions.words[wording.toLowerCase()]).find(Boolean);
  const [, lookalikes = []] = listed ?? (text ? genericWording(text, isField(control)) : []);
  const caption = icon?.slice('fa-'.length) ?? dice.pick(unused(lookalikes));
  if (!caption || !isShown(control)) return undefined;
  const [controls, extent] = reach(subject);
  const [handler] = controls.map((old) => replace(old, caption, icon, subject));
  return `${text ? `"${text}"` : 'its icon'} gave way to "${icon ?? caption}"${extent}, with ${handler}`;
};
