import { isNamesake } from '../../browser/locate/fingerprint.ts';
import type { Sketch } from '../../browser/locate/sketch.ts';
import { compareNames, graveKinds, isRepurposed, isWithin, type Likeness, lacking, meaningOf } from './names.ts';
import { BROKEN_TEXT, GENERIC_NOUNS, OTHER_DEEDS, PROMPTS, QUALIFIERS, SYNONYMS, WIDGET_WORDS } from './vocabulary.ts';

/** What speaks for and against an element's being the one that a sketch was made of. */
export interface Weighing {
  score: number;
  likeness: Likeness;
  /** In words. */
  evidence: string[];
  /** The marks that say, apart from its name and its place, that it is the one. */
  identifiedBy: string[];
  /** Why it cannot be taken, whatever its score. */
  objection?: string;
}

export interface Standards {
  /** The elements that stood beside the old one. What they share with it tells nothing. */
  rivals: Sketch[];
  /** Marks that have changed all over the page, as handlers do in a new build. */
  unreliable: ReadonlySet<string>;
}

const NAME_POINTS: Record<Likeness, number> = {
  same: 6,
  equivalent: 5.5,
  reworded: 4,
  synonym: 3.5,
  related: 2,
  unrelated: 0,
  opposed: 0,
};
const SURROUNDINGS = [
  ['within', 0.75, 'container'],
  ['heading', 0.5, 'heading'],
  ['before', 0.75, 'text before'],
  ['after', 0.75, 'text after'],
  ['place', 0.5, 'position'],
] as const;
/** These are worded like a name, so they change with it. */
const CAPTIONS = new Set(['title', 'placeholder', 'icon']);
/** These say what a control does. */
const EFFECTS = new Set(['handler', 'relay', 'href', 'name']);
const MARK_NAMES: Record<string, string> = {
  testid: 'test id',
  name: 'name attribute',
  handler: 'handler code',
  relay: 'handler code',
  controls: 'aria-controls',
};
const FIELD_KINDS = /^(textbox|searchbox|combobox|spinbutton|slider|editable)$/;

export function isFieldSketch({ kind, tag }: Sketch): boolean {
  return FIELD_KINDS.test(kind) || /^input:(password|date|time|month|week|color|file)/.test(tag);
}

export function sameMark(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && (a === b || /^(same|equivalent)$/.test(compareNames(a, b)));
}

/** An element's attributes and classes, whose words often outlast the caption that they were taken from. */
export function codeTexts({ marks = {}, classes = [] }: Sketch): string[] {
  const { handler, relay, ...worded } = marks;
  return [...Object.values(worded), ...classes];
}

export function codeWords(sketch: Sketch): Set<string> {
  return meaningOf(codeTexts(sketch).join(' '));
}

export function weigh(old: Sketch, now: Sketch, standards: Standards): Weighing {
  const likeness = compareNames(old.name, now.name);
  const marks = compareMarks(old, now, {
    ...standards,
    // A namesake shares marks because it does the same. That leaves them telling of what a new name stands for.
    rivals: standards.rivals.filter(
      ({ name }) => !old.name || isNamesake(now.name, old.name) || !isNamesake(name, old.name),
    ),
  });
  const same = SURROUNDINGS.filter(([field]) => old[field] === now[field]);
  const soleSubmit = !!old.submits && !!now.submits && old.inDialog === now.inDialog;
  const sharesClass = old.classes?.some(
    (name) => now.classes?.includes(name) && !standards.rivals.some(({ classes }) => classes?.includes(name)),
  );
  const score =
    NAME_POINTS[likeness] +
    (marks.agreeing.length > 0 ? Math.min(3.5 + marks.agreeing.length, 6) : 0) +
    (soleSubmit ? 3.5 : 0) +
    (sharesClass ? 1.5 : 0) +
    (old.kind === now.kind ? 1 : 0) +
    (old.tag === now.tag ? 0.5 : 0) +
    (!old.name && !now.name && old.before === now.before ? 3 : 0) +
    same.reduce((sum, [, points]) => sum + points, 0) -
    marks.differing.length -
    (old.inDialog === now.inDialog ? 0 : 3);

  const around = same.filter(([field]) => old[field]).map(([, , words]) => words);
  const evidence = [
    ...(NAME_POINTS[likeness] > 0 ? [`${likeness === 'synonym' ? 'synonymous' : likeness} name`] : []),
    ...marks.agreeing.map((mark) => `same ${MARK_NAMES[mark] ?? mark}`),
    ...(soleSubmit ? ["still its form's only submit button"] : []),
    ...(around.length > 0 ? [`same ${around.join(', ')}`] : []),
  ];
  const stands = new Set(same.map(([field]) => field));
  const objection = objectionTo(old, now, standards.rivals, { likeness, soleSubmit, stands, ...marks });
  return { score, likeness, evidence, identifiedBy: marks.agreeing, objection };
}

function compareMarks(old: Sketch, now: Sketch, { rivals, unreliable }: Standards) {
  const agreeing: string[] = [];
  const differing: string[] = [];
  for (const [mark, value] of Object.entries(old.marks ?? {})) {
    const current = now.marks?.[mark];
    if (sameMark(value, current)) {
      const isCaptionAgain = CAPTIONS.has(mark) && value === old.name;
      // Two links to one address do the same. Two buttons with one handler need not.
      const isShared = mark !== 'href' && rivals.some(({ marks }) => marks?.[mark] === value);
      const isMute = mark === 'relay' || (mark === 'icon' && !iconVouches(old, now));
      if (!isCaptionAgain && !isShared && !isMute) agreeing.push(mark);
    } else if (unreliable.has(mark)) continue;
    else if (current === undefined ? EFFECTS.has(mark) && old.tag === now.tag : !CAPTIONS.has(mark) || !old.name)
      differing.push(mark);
  }
  if (old.detail && now.detail)
    (compareNames(old.detail, now.detail) === 'same' ? agreeing : differing).push('description');
  const isOwnType = /^input:(?!text|checkbox|radio|submit|button)/.test(old.tag) && old.tag === now.tag;
  if (isOwnType && !rivals.some(({ tag }) => tag === old.tag)) agreeing.push('type');

  const named = meaningOf(old.name);
  const tellingClass = old.classes?.find(
    (name) =>
      now.classes?.includes(name) &&
      (named.size === 0 || lacking(named, meaningOf(name)).length < named.size) &&
      !rivals.some(({ classes }) => classes?.includes(name)),
  );
  if (tellingClass) agreeing.push('class');
  else if (!now.name && isWithin(named, codeWords(now))) agreeing.push('words in its attributes');
  return { agreeing, differing };
}

/** An icon shows the deed and seldom its object: Export CSV and Export PDF have the same one. */
function iconVouches(old: Sketch, now: Sketch): boolean {
  if (!old.name || !now.name) return true;
  const [was, is, shown] = [meaningOf(old.name), meaningOf(now.name), meaningOf(old.marks?.icon ?? '')];
  // Beside a text, it may be a mere caret.
  if (!(old.wordless && now.wordless) && !isWithin(was, shown)) return false;
  const [dropped, added] = [lacking(was, is), lacking(is, was)];
  if (dropped.length === 0) return !added.some((word) => QUALIFIERS.has(word));
  const [deed] = was;
  const depicted = dropped.filter((word) => word === deed || shown.has(word));
  return depicted.length === dropped.length || added.length <= depicted.length;
}

interface Findings {
  likeness: Likeness;
  soleSubmit: boolean;
  stands: Set<string>;
  agreeing: string[];
  differing: string[];
}

/** A control that took another's place has the same surroundings, so those alone never decide. */
function objectionTo(old: Sketch, now: Sketch, rivals: Sketch[], findings: Findings): string | undefined {
  const { likeness, soleSubmit, stands, agreeing, differing } = findings;
  if (BROKEN_TEXT.test(now.name) && !BROKEN_TEXT.test(old.name)) return 'its name looks broken';
  const [was, is] = [meaningOf(old.name), meaningOf(now.name)];
  // Close becomes Done often enough, on a button that is plainly the same.
  const isNowDone = was.has('close') && /^(done|ok)$/i.test(now.name) && agreeing.length > 1;
  if (likeness === 'opposed' && !isNowDone) return 'its name says that it does something else';
  const differs = `its ${differing.map((mark) => MARK_NAMES[mark] ?? mark).join(' and ')} changed as well`;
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
  const isFarOff = !stands.has('before') && !stands.has('after') && !(stands.has('within') && stands.has('heading'));
  if (agreeing.some((mark) => mark !== 'icon' || !old.name || !isFarOff)) return undefined;

  const hasCode = ({ marks }: Sketch) => !!(marks?.handler ?? marks?.relay);
  if (old.tag === now.tag && !soleSubmit && !hasCode(old) && hasCode(now)) return 'its handler code changed as well';

  if (isRepurposed(old.name, now.name)) return 'its name says that it is for something else';
  const isOtherDeed =
    graveKinds(is).size > 0 || lacking(is, was).some((word) => OTHER_DEEDS.has(word) || QUALIFIERS.has(word));
  const isShown = (soleSubmit && !isOtherDeed) || nameAloneShows(old, now, rivals, findings);
  return isShown ? undefined : 'nothing but its place says that it is the same control';
}

/** For a control with nothing else to go by, such as one whose handler all its neighbours share. */
function nameAloneShows(old: Sketch, now: Sketch, rivals: Sketch[], { likeness, stands }: Findings): boolean {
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
      (staysPut || isBetweenSame) &&
      telling.some((word) => is.has(word) && !isAboutWidget(word)) &&
      [...added, ...lacking(was, is)].every(isAboutWidget)
    );
  }
  if (likeness === 'unrelated') return false;
  // One more word may be a clearer name. Several make another thing of it, as in Summary for search engines.
  const isNovel = (word: string) =>
    !around.has(word) && !PROMPTS.has(word) && !WIDGET_WORDS.has(word) && !GENERIC_NOUNS.has(word);
  if (likeness === 'reworded' && added.filter(isNovel).length > 1) return false;
  if (isFieldSketch(old)) return true;
  // A shorter name has to keep the word for what it does.
  if (is.size <= was.size) return likeness === 'synonym' || !lacking(was, is).some((word) => SYNONYMS.has(word));
  // More words make another control where the page already tells controls apart that way, or where they change a noun.
  const deeds = new Set([...was].flatMap((word) => SYNONYMS.get(word) ?? []));
  if (added.every((word) => around.has(word) || (word === 'new' && deeds.has('add')))) return true;
  return (
    telling.length > 0 &&
    !/^(tab|link)$/.test(old.kind) &&
    (graveKinds(is).size === 0 || (staysPut && old.place !== '1/1'))
  );
}
