import { isNamesake } from '../../browser/locate/fingerprint.ts';
import type { Sketch } from '../../browser/locate/sketch.ts';
import { compareMarks, markName, ownClasses, type Standards } from './marks.ts';
import { compareNames, type Likeness } from './names.ts';
import { keepsSubject, objectionTo } from './objections.ts';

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
  const sharesClass = ownClasses(old, now, standards.rivals).length > 0;
  const score =
    NAME_POINTS[likeness] +
    (marks.agreeing.length > 0 ? Math.min(3.5 + marks.agreeing.length, 6) : 0) +
    (soleSubmit ? 3.5 : 0) +
    (sharesClass ? 1.5 : 0) +
    (likeness === 'related' && keepsSubject(old, now) ? 1.5 : 0) +
    (old.kind === now.kind ? 1 : 0) +
    (old.tag === now.tag ? 0.5 : 0) +
    (!old.name && !now.name && old.before === now.before ? 3 : 0) +
    same.reduce((sum, [, points]) => sum + points, 0) -
    marks.differing.length -
    (old.inDialog === now.inDialog ? 0 : 3);

  const around = same.filter(([field]) => old[field]).map(([, , words]) => words);
  const evidence = [
    ...(NAME_POINTS[likeness] > 0 ? [`${likeness === 'synonym' ? 'synonymous' : likeness} name`] : []),
    ...marks.agreeing.map((mark) => `same ${markName(mark)}`),
    ...(soleSubmit ? ["still its form's only submit button"] : []),
    ...(around.length > 0 ? [`same ${around.join(', ')}`] : []),
  ];
  const stands = new Set(same.map(([field]) => field));
  const objection = objectionTo(old, now, standards.rivals, { likeness, soleSubmit, stands, ...marks });
  return { score, likeness, evidence, identifiedBy: marks.agreeing, objection };
}
