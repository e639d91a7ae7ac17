import type { Sketch } from '../../browser/locate/sketch.ts';
import { EFFECTS, hasCode, isFieldSketch, markName } from './marks.ts';
import {
  addsOnlyPlace,
  compareNames,
  graveKinds,
  isCounterpart,
  isRepurposed,
  isTelling,
  type Likeness,
  lacking,
  meaningOf,
} from './names.ts';
import {
  BROKEN_TEXT,
  GENERIC_NOUNS,
  OTHER_DEEDS,
  PROMPTS,
  QUALIFIERS,
  SYNONYMS,
  WHOLES,
  WIDGET_WORDS,
} from './vocabulary.ts';

const OTHER_PURPOSE = 'its name says that it is for something else';
const OTHER_CODE = 'its handler code changed as well';

interface Findings {
  likeness: Likeness;
  soleSubmit: boolean;
  stands: Set<string>;
  agreeing: string[];
  differing: string[];
}

/** A control that took another's place has the same surroundings, so those alone never decide. */
export function objectionTo(old: Sketch, now: Sketch, rivals: Sketch[], findings: Findings): string | undefined {
  const { likeness, soleSubmit, stands, agreeing, differing } = findings;
  if (BROKEN_TEXT.test(now.name) && !BROKEN_TEXT.test(old.name)) return 'its name looks broken';
  const [was, is] = [meaningOf(old.name), meaningOf(now.name)];
  // Close becomes Done often enough, on a button that is plainly the same.
  const isNowDone = was.has('close') && /^(done|ok)$/i.test(now.name) && agreeing.length > 1;
  if (likeness === 'opposed' && !isNowDone) return 'its name says that it does something else';
  const differs = `its ${differing.map(markName).join(' and ')} changed as well`;
  if (likeness === 'same' || likeness === 'equivalent') {
    const isElsewhere = !stands.has('within') || !stands.has('heading');
    const doesOtherwise = differing.some((mark) => EFFECTS.has(mark) && now.marks?.[mark]);
    return isElsewhere && doesOtherwise && agreeing.length === 0 ? `it stands elsewhere, and ${differs}` : undefined;
  }
  const isOnlyRelabelled =
    agreeing.some((mark) => mark === 'href' || mark === 'name') && differing.every((mark) => /^(test)?id$/.test(mark));
  if (differing.length > 0 && differing.length >= agreeing.length && !isOnlyRelabelled) return differs;
  if (was.size === 0 && graveKinds(is).size > 0 && agreeing.every((mark) => mark === 'class'))
    return 'its name says that a mistake would do harm';
  const [oldIcon, newIcon] = [old.marks?.icon, now.marks?.icon];
  const isRedrawn = oldIcon && newIcon && old.name && now.name && compareNames(oldIcon, newIcon) !== 'same';
  if (
    isRedrawn &&
    /related$/.test(likeness) &&
    agreeing.length > 0 &&
    agreeing.every((mark) => /^(handler|class)$/.test(mark))
  )
    return 'its icon changed as well';
  const isOnlyOfType = agreeing.length > 0 && agreeing.every((mark) => mark === 'type');
  if (isOnlyOfType && isCounterpart(old.name, now.name)) return OTHER_PURPOSE;
  const gainedCode = old.tag === now.tag && !soleSubmit && !hasCode(old) && hasCode(now);
  if (isOnlyOfType && gainedCode && likeness === 'unrelated') return OTHER_CODE;
  const subject = [...meaningOf(old.heading ?? '')].findLast(isTelling);
  const isWider = graveKinds(is).size > 0 && lacking(is, was).some((word) => WHOLES.has(word) && word !== subject);
  if (isWider && old.name && agreeing.every((mark) => /^(icon|drawing|class)$/.test(mark))) return OTHER_PURPOSE;
  const isFarOff = !stands.has('before') && !stands.has('after') && !(stands.has('within') && stands.has('heading'));
  if (agreeing.some((mark) => !/^(icon|drawing)$/.test(mark) || !old.name || !isFarOff)) return undefined;

  if (gainedCode) return OTHER_CODE;
  if (isRepurposed(old.name, now.name)) return OTHER_PURPOSE;
  const isOtherDeed =
    graveKinds(is).size > 0 || lacking(is, was).some((word) => OTHER_DEEDS.has(word) || QUALIFIERS.has(word));
  const isShown = (soleSubmit && !isOtherDeed) || nameAloneShows(old, now, rivals, findings);
  return isShown ? undefined : 'nothing but its place says that it is the same control';
}

/** For a control with nothing else to go by, such as one whose handler all its neighbours share. */
function nameAloneShows(
  old: Sketch & { page?: string },
  now: Sketch,
  rivals: Sketch[],
  { likeness, stands }: Findings,
): boolean {
  const [was, is] = [meaningOf(old.name), meaningOf(now.name)];
  const staysPut = stands.has('place') && (stands.has('before') || stands.has('after'));
  if (!old.name && !now.name)
    return stands.has('before') && (stands.has('after') || (stands.has('place') && isFieldSketch(old)));
  // A button that has left its form does something else.
  if (old.submits && !now.submits && !stands.has('within')) return false;
  const alike = rivals.filter((rival) => isFieldSketch(rival) || !isFieldSketch(old));
  const rivalWords = meaningOf(alike.map(({ name }) => name).join(' '));
  const telling = lacking(was, rivalWords).filter((word) => !GENERIC_NOUNS.has(word));
  const added = lacking(is, was);
  const around = meaningOf([old.heading, old.within, old.marks?.title, old.marks?.placeholder].join(' '));
  if (likeness === 'related' && isFieldSketch(old))
    return (
      staysPut &&
      compareNames(telling.join(' '), now.name) !== 'unrelated' &&
      // Company size is not Company name.
      added.every((word) => PROMPTS.has(word) || around.has(word) || compareNames(word, old.name) === 'synonym')
    );
  if (likeness === 'related') {
    const isBetweenSame = stands.has('before') && stands.has('after');
    const isAboutWidget = (word: string) => WIDGET_WORDS.has(word);
    return (
      (staysPut || isBetweenSame || keepsSubject(old, now)) &&
      telling.some((word) => is.has(word) && !isAboutWidget(word)) &&
      [...added, ...lacking(was, is)].every(isAboutWidget)
    );
  }
  if (likeness === 'unrelated') return false;
  if (addsOnlyPlace(old.name, now.name, [old.heading, old.within, old.page])) return true;
  // One more word may be a clearer name. Several make another thing of it, as in Summary for search engines.
  const isNovel = (word: string) => !around.has(word) && !PROMPTS.has(word) && isTelling(word);
  if (likeness === 'reworded' && added.filter(isNovel).length > 1) return false;
  const beyondSynonyms = added.filter((word) => compareNames(word, old.name) === 'unrelated');
  if (likeness === 'synonym' && graveKinds(is).size > 0 && beyondSynonyms.filter(isNovel).length > 1) return false;
  if (isFieldSketch(old)) return true;
  // A shorter name has to keep the word for what it does.
  if (is.size <= was.size) return likeness === 'synonym' || !lacking(was, is).some((word) => SYNONYMS.has(word));
  // More words make another control where the page already tells controls apart that way, or where they change a noun.
  const deeds = new Set([...was].flatMap((word) => SYNONYMS.get(word) ?? []));
  if (added.every((word) => around.has(word) || word === 'item' || (word === 'new' && deeds.has('add')))) return true;
  return (
    telling.length > 0 &&
    !/^(tab|link)$/.test(old.kind) &&
    (graveKinds(is).size === 0 || (staysPut && old.place !== '1/1'))
  );
}

/** It runs the same code, and its name differs only in the words for its sort: Account dropdown, and Open account menu. */
export function keepsSubject(old: Sketch, now: Sketch): boolean {
  const [was, is] = [meaningOf(old.name), meaningOf(now.name)];
  const isSameCode = !!old.marks?.handler && old.marks.handler === now.marks?.handler;
  return isSameCode && [...lacking(was, is), ...lacking(is, was)].every((word) => WIDGET_WORDS.has(word));
}
