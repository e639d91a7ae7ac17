import { aliasMark, type Fingerprint } from '../../browser/locate/fingerprint.ts';
import type { Sketch } from '../../browser/locate/sketch.ts';
import {
  compareNames,
  differences,
  graveKinds,
  isOfThisThing,
  isOtherDeedOnSameThing,
  isRepurposed,
  isTelling,
  isWithin,
  lacking,
  meaningOf,
  outgrowsStockIcon,
  plainWords,
} from './names.ts';
import { ID_PREFIXES, QUALIFIERS, SYNONYMS, WIDGET_WORDS } from './vocabulary.ts';

export interface Standards {
  /** The elements that stood beside the old one. What they share with it tells nothing. */
  rivals: Sketch[];
  /** Marks that have changed all over the page, as handlers do in a new build. */
  unreliable: ReadonlySet<string>;
}

export const alone = ({ rivals }: Fingerprint): Standards => ({ rivals, unreliable: new Set() });

/** These are worded like a name, so they change with it. */
const CAPTIONS = new Set(['title', 'placeholder', 'icon', 'drawing']);
/** These say what a control does. */
export const EFFECTS = new Set(['handler', 'relay', 'href', 'name']);
const MARK_NAMES: Record<string, string> = {
  testid: 'test id',
  name: 'name attribute',
  handler: 'handler code',
  relay: 'handler code',
  controls: 'aria-controls',
  drawing: 'picture',
  alias: 'name in the code',
};
/** A date or a number can be of anything. */
const TELLING_TYPES = /^input:(?!text|checkbox|radio|submit|button|date|time|month|week|number)/;
const FIELD_KINDS = /^(textbox|searchbox|combobox|spinbutton|slider|editable)$/;

export function isFieldSketch({ kind, tag }: Sketch): boolean {
  return FIELD_KINDS.test(kind) || /^input:(password|date|time|month|week|color|file)/.test(tag);
}

export const markName = (mark: string) => MARK_NAMES[mark] ?? mark;

export function sameMark(a: string | undefined, b: string | undefined): boolean {
  // A hash router's link shows its route after a #.
  const bare = (mark: string) => mark.replace(/^#(?=\/)/, '');
  return a !== undefined && b !== undefined && (bare(a) === bare(b) || /^(same|equivalent)$/.test(compareNames(a, b)));
}

/** An element's attributes and classes, whose words often outlast the caption that they were taken from. */
export function codeTexts({ marks = {}, classes = [] }: Sketch): string[] {
  const { handler, relay, drawing, ...worded } = marks;
  return [...Object.values(worded), ...classes];
}

export function codeWords(sketch: Sketch): Set<string> {
  return meaningOf(codeTexts(sketch).join(' '));
}

export function compareMarks(old: Sketch, now: Sketch, { rivals, unreliable }: Standards) {
  const agreeing: string[] = [];
  const differing: string[] = [];
  for (const [mark, value] of Object.entries(old.marks ?? {})) {
    const current = now.marks?.[mark];
    const kinship = current && compareIds(mark, old, now, rivals);
    if (sameMark(value, current) || kinship === 'same') {
      const isCaptionAgain = CAPTIONS.has(mark) && value === old.name;
      // Two links to one address do the same. Two buttons with one handler need not.
      const isShared = mark !== 'href' && rivals.some(({ marks }) => marks?.[mark] === value);
      const isMute =
        mark === 'relay' ||
        (mark === 'icon' && !iconVouches(old, now)) ||
        (mark === 'drawing' && !drawingVouches(old, now, rivals));
      if (!isCaptionAgain && !isShared && !isMute) agreeing.push(mark);
    } else if (unreliable.has(mark) || kinship) continue;
    else if (current === undefined ? EFFECTS.has(mark) && old.tag === now.tag : !CAPTIONS.has(mark) || !old.name)
      differing.push(mark);
  }
  if (aliasVouches(old, now)) agreeing.push('alias');
  else if (hasNewAlias(old, now)) differing.push('alias');
  if (old.detail && now.detail)
    (compareNames(old.detail, now.detail) === 'same' ? agreeing : differing).push('description');
  const isOwnType = TELLING_TYPES.test(old.tag) && old.tag === now.tag;
  if (isOwnType && !rivals.some(({ tag }) => tag === old.tag)) agreeing.push('type');

  const named = meaningOf(old.name);
  const tellingClass = ownClasses(old, now, rivals).some(
    (name) => named.size === 0 || lacking(named, meaningOf(name)).length < named.size,
  );
  if (tellingClass) agreeing.push('class');
  else if (!now.name && isWithin(named, codeWords(now))) agreeing.push('words in its attributes');
  // Icons are drawn anew far more often than they get another name.
  const isKnown = agreeing.some((mark) => mark !== 'class');
  return { agreeing, differing: differing.filter((mark) => mark !== 'drawing' || !isKnown) };
}

/** An icon shows the deed and seldom its object: Export CSV and Export PDF have the same one. */
function iconVouches(old: Sketch, now: Sketch): boolean {
  if (!old.name || !now.name) return true;
  const [was, is, shown] = [meaningOf(old.name), meaningOf(now.name), meaningOf(old.marks?.icon ?? '')];
  // Beside a text, it may be a mere caret.
  if (!(old.wordless && now.wordless) && !isWithin(was, shown)) return false;
  if (graveKinds(is).size === 0 && isOfThisThing(old.name, now.name)) return true;
  if (outgrowsStockIcon(old.name, now.name)) return false;
  const [dropped, added] = [lacking(was, is), lacking(is, was)];
  if (dropped.length === 0) return !added.some((word) => QUALIFIERS.has(word));
  const [deed] = was;
  const depicted = dropped.filter((word) => word === deed || shown.has(word));
  return depicted.length === dropped.length || added.length <= depicted.length;
}

/** A picture without a name may be a stand-in, so the code must not have changed, nor the name be the next of a family. */
function drawingVouches(old: Sketch, now: Sketch, rivals: Sketch[]): boolean {
  if (!iconVouches(old, now) || keptAliases(old, now).length < (old.aliases?.length ?? 0)) return false;
  if (hasCode(now) && !hasCode(old)) return false;
  const [was, is] = [meaningOf(old.name), meaningOf(now.name)];
  const kept = new Set([...was].filter((word) => is.has(word)));
  const isSubstituted = kept.size < was.size && kept.size < is.size;
  return !isSubstituted || !rivals.some(({ name }) => isWithin(kept, meaningOf(name)));
}

export const hasCode = ({ marks }: Sketch) => !!(marks?.handler ?? marks?.relay);

function keptAliases(old: Sketch, { aliases = [] }: Sketch): string[] {
  return aliases.filter((alias) => old.aliases?.includes(aliasMark(alias)));
}

/** The code still says all that the name has stopped saying. `onExport` says nothing of CSV becoming PDF. */
function aliasVouches(old: Sketch, now: Sketch): boolean {
  const inCode = meaningOf(keptAliases(old, now).join(' '));
  if (inCode.size === 0 || isRepurposed(old.name, now.name)) return false;
  const [was, is] = [meaningOf(old.name), meaningOf(now.name)];
  const [dropped, added] = [lacking(was, is).filter(isTelling), lacking(is, was).filter(isTelling)];
  if (added.some((word) => QUALIFIERS.has(word))) return false;
  const change = differences(old.name, now.name);
  const isSubstituted = change.dropped.length > 0 && change.added.some((word) => !WIDGET_WORDS.has(word));
  const [deed = ''] = was;
  // A subject stays in the code when View invoice gives way to Pay invoice, and Send invoice to Send reminder.
  if (isSubstituted && (dropped.length === 0 || (SYNONYMS.has(deed) && is.has(deed)))) return false;
  if (isOtherDeedOnSameThing(old.name, now.name)) return false;
  if (graveKinds(is).size > 0 && change.added.some(isTelling)) return false;
  if (dropped.length > 0) return dropped.every((word) => inCode.has(word));
  return added.length <= (graveKinds(is).size > 0 ? 0 : 1);
}

/** The code has taken up a word of the new name. */
function hasNewAlias(old: Sketch, now: Sketch): boolean {
  if (!old.aliases || /^(same|equivalent|synonym)$/.test(compareNames(old.name, now.name))) return false;
  const inCode = meaningOf(now.aliases?.join(' ') ?? '');
  return lacking(meaningOf(now.name), meaningOf(old.name)).some((word) => inCode.has(word));
}

/**
 * An id that has lost a prefix, or gained one that says nothing, is the `same` where its rivals had that prefix too.
 * Otherwise it is `akin`, which speaks neither for it nor against it.
 */
function compareIds(mark: string, old: Sketch, now: Sketch, rivals: Sketch[]): 'same' | 'akin' | undefined {
  if (!/^(test)?id$/.test(mark)) return undefined;
  // A prefix that is in the name says what the control acts on.
  const says = ({ name }: Sketch, word: string) => isWithin(meaningOf(word), meaningOf(name));
  const wordsOf = (sketch: Sketch) =>
    plainWords(sketch.marks?.[mark] ?? '').filter(
      (word, index) => index > 0 || !ID_PREFIXES.has(word) || says(sketch, word),
    );
  const [was, is] = [wordsOf(old), wordsOf(now)];
  const endsAlike = (words: string[]) => words.slice(-is.length).join() === is.join();
  const others = rivals.map(wordsOf);
  if (is.length === 0 || !endsAlike(was) || others.some(endsAlike)) return undefined;
  const lost = was.slice(0, -is.length);
  if (lost.length > 0 && graveKinds(new Set(is)).size > 0) return 'akin';
  return lost.every((word) => others.flat().includes(word) && !says(old, word)) ? 'same' : 'akin';
}

const lettersOf = (name: string) => name.replace(/[-_]/g, '').toLowerCase();

/** The classes that it has kept in any spelling, and that no rival had. */
export function ownClasses(old: Sketch, now: Sketch, rivals: Sketch[]): string[] {
  const kept = new Set(now.classes?.map(lettersOf));
  return (old.classes ?? []).filter(
    (name) => kept.has(lettersOf(name)) && !rivals.some(({ classes }) => classes?.includes(name)),
  );
}
