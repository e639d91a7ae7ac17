import { genericWording } from '../words/generic.ts';
import { type Caption, captionsOf, splitShortcut, unused } from './captions.ts';
import { type Change, isField, type Subject } from './dom.ts';
import { renameAttribute, renameClass, respelled } from './names.ts';

const NAMING_ATTRIBUTE = /^(id|name|data-(testid|test|test-id|cy|qa))$/;

function reword({ control, twins, conventions, dice }: Subject, { text }: Caption): string | undefined {
  const key = text.toLowerCase();
  const [wording, shortcut] = splitShortcut(text);
  const [rewordings] = conventions.words[wording.toLowerCase()] ?? genericWording(wording, isField(control));
  const next = dice.pick(unused(rewordings.map((other) => other + shortcut)));
  if (!next) return undefined;
  const alike = [control, ...twins].flatMap(captionsOf).filter((caption) => caption.text.toLowerCase() === key);
  for (const caption of alike) caption.set(next);
  return `${alike[0]?.where} "${text}" → "${next}"`;
}

function respell({ dice }: Subject, element: Element, attribute: string): string | undefined {
  const old = element.getAttribute(attribute);
  return old ? renameAttribute(attribute, old, respelled(old, dice)) : undefined;
}

function renameCaption(subject: Subject): string | undefined {
  const { control, handle, conventions, dice } = subject;
  if (control.closest(conventions.data)) return undefined;
  const captions = captionsOf(control);
  const main = captions.find(({ text }) => handle.text?.includes(text)) ?? captions[0];
  const done = main && reword(subject, main);
  if (!done) return undefined;
  const other = captions.find(({ text }) => text.toLowerCase() !== main.text.toLowerCase());
  const name = control.getAttributeNames().findLast((attribute) => /^(id|data-testid)$/.test(attribute));
  const along = [
    other && dice.chance(0.4) && reword(subject, other),
    name && dice.chance(0.3) && respell(subject, control, name),
    !name && control.classList[0] && dice.chance(0.15) && respellClass(subject, control.classList[0]),
  ];
  return [done, ...along.filter(Boolean)].join(', ');
}

function respellClass({ dice }: Subject, className: string): string {
  return renameClass(className, respelled(className, dice));
}

/** Renames what the control is found by. */
export const rename: Change = (subject) => {
  const { attribute, className } = subject.handle;
  if (className) return respellClass(subject, className);
  if (attribute && NAMING_ATTRIBUTE.test(attribute)) return respell(subject, subject.target, attribute);
  return renameCaption(subject);
};
