import { isField, type PageNode } from '../../flow/page-node.ts';
import type { PageTree } from '../tree/page-tree.ts';

const MOST_SUBMITTERS = 20;

/** What one pass over a page finds out for all its sketches. */
interface Survey {
  /** For each node, the last heading that began before it. */
  headings: Map<PageNode, PageNode | undefined>;
  places: Map<PageNode, number>;
  /** By form, the controls that submit it. */
  submitters: Map<number, PageNode[]>;
}

const surveys = new WeakMap<PageTree, Survey>();

function surveyOf(tree: PageTree): Survey {
  const known = surveys.get(tree);
  if (known) return known;
  const survey: Survey = { headings: new Map(), places: new Map(), submitters: new Map() };
  let heading: PageNode | undefined;
  for (const [place, node] of tree.nodes.entries()) {
    survey.headings.set(node, heading);
    survey.places.set(node, place);
    if (node.role === 'heading' || node.tag === 'legend') heading = node;
    const form = formSubmittedBy(node, tree);
    if (form) survey.submitters.set(form, [...(survey.submitters.get(form) ?? []).slice(0, MOST_SUBMITTERS), node]);
  }
  surveys.set(tree, survey);
  return survey;
}

export function formSubmittedBy(node: PageNode, tree: PageTree): number | undefined {
  if (node.submits || node.act !== 'click' || isField(node)) return node.submits;
  const isScripted = /\b(submit|(request|handle|on)Submit)\b/.test(node.handler ?? '');
  return isScripted ? tree.closest(node, ({ tag }) => tag === 'form')?.id : undefined;
}

/** A control whose code submits the form counts only where the form has no submit button. */
export function isSoleSubmit(node: PageNode, tree: PageTree): boolean {
  const all = surveyOf(tree).submitters.get(formSubmittedBy(node, tree) ?? 0) ?? [];
  const [first, another] = node.submits ? all.filter(({ submits }) => submits) : all;
  return first === node && !another;
}

export function placeIn(tree: PageTree, node: PageNode): number {
  return surveyOf(tree).places.get(node) ?? 0;
}

export function headingBefore(tree: PageTree, node: PageNode): PageNode | undefined {
  return surveyOf(tree).headings.get(node);
}
