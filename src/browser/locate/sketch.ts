import { createHash } from 'node:crypto';
import { isField, type PageNode, TOGGLE_ROLES } from '../../flow/page-node.ts';
import { phraseOf, showPhrase } from '../../flow/phrase.ts';
import { clip, tidy } from '../../flow/text.ts';
import { maskSecrets } from '../../project/secrets.ts';
import { directText, isDialog, kindOf, labelOf, shownText, textBlocks } from '../tree/node-text.ts';
import { isFrame, type PageTree, perNode, walk } from '../tree/page-tree.ts';
import { classesOf, type Run } from '../tree/query.ts';
import { isNamingData } from './handles.ts';
import { iconOf } from './icons.ts';
import { isChosenName, isMeaningfulClass } from './stable-names.ts';
import { headingBefore, isSoleSubmit, placeIn } from './survey.ts';
import { withoutCounters, withVaryingParts } from './varying.ts';

/** What an element is known by, apart from any locator. It holds no secret and nothing that a user typed. */
export interface Sketch {
  kind: string;
  /** With its type, as in `input:email`. */
  tag: string;
  name: string;
  /** What says which one it is: test id, id, name attribute, address, handler and the like. */
  marks?: Record<string, string>;
  classes?: string[];
  /** What its components and its generated id call it. A fingerprint keeps hashes of those that repeat a word of its name. */
  aliases?: string[];
  /** The rest of a card's text. */
  detail?: string;
  /** It shows no text, only its icon. */
  wordless?: true;
  /** It is the only submit button of its form. */
  submits?: true;
  /** The nearest landmark, dialog, form or group, by role and name. */
  within?: string;
  inDialog?: true;
  heading?: string;
  /** The texts on either side. */
  before?: string;
  after?: string;
  /** Its place among the controls that stand together with it, as in `2/3`. */
  place?: string;
}

const LONGEST_NAME = 80;
const LONGEST_NEIGHBOUR = 40;
const PICTURE_REACH = 12;
/** Of the classes that all icons of a set have. */
const ICON_SET_WORD =
  /^(.{0,2}|icons?|svg|image|button|btn|root|base|inline|solid|regular|light|outlined?|current|small|large)$/i;
/** The words of code that only passes an event on, as that of a widget library does. */
const RELAYING = new Set(
  `preventDefault stopPropagation stopImmediatePropagation defaultPrevented target currentTarget value checked disabled
  element self props prop state options data type typeof apply call arguments try catch finally for trigger triggered
  dispatch emit click change input onClick onChange onPress onSelect handler handleClick handleChange callback listener length`.split(
    /\s+/,
  ),
);
const AREA_ROLES =
  /^(dialog|alertdialog|navigation|banner|contentinfo|complementary|search|form|region|group|radiogroup|menu|menubar|listbox|tablist|tabpanel|toolbar|table|grid|tree)$/;

/** A `-v2` at the end marks a redesign, unless the control is about versions, as one with a `-v1` is. */
const unversioned = (name: string, node: PageNode) =>
  /\d/.test(captionOf(node)) ? name : name.replace(/[-_]v(?!1$)\d+$/, '');

export function isControl({ act }: PageNode): boolean {
  return act === 'click' || act === 'edit';
}

/** The control that a click on this node works: the one that it is in, or that it is the label of. */
export function controlOf(tree: PageTree, node: PageNode): PageNode {
  const nearest = [node, ...tree.ancestorsOf(node).slice(0, 5)].find(
    (above) => isControl(above) || tree.get(above.labelOf),
  );
  return tree.get(nearest?.labelOf) ?? nearest ?? node;
}

/** A text without its secrets, and with a mark in place of what differs from run to run. */
export function steadyText(text: string, { bindings }: Run, badges: string[] = []): string {
  const phrase = phraseOf(maskSecrets(tidy(text.slice(0, 2000)), bindings.secrets), bindings);
  const steady = withoutCounters(
    withVaryingParts(phrase, () => false),
    badges,
  );
  return clip(tidy(showPhrase(steady).replace(/^…|…$/g, '')), LONGEST_NAME).toWellFormed();
}

export function sketchOf(node: PageNode, tree: PageTree, run: Run): Sketch {
  const { type } = node.attributes ?? {};
  const nearby = (text = '') => clip(steadyText(text, run).replace(/\d+/g, '#'), LONGEST_NEIGHBOUR) || undefined;
  const area = tree
    .ancestorsOf(node)
    .find((above) => AREA_ROLES.test(above.role ?? '') || above.tag === 'form' || isFrame(above));
  const areaName = area && nearby(area.name ?? area.attributes?.title);
  const heading = headingBefore(tree, node);
  const classes = classesOf(node)
    .map((name) => unversioned(name, node))
    .filter(isMeaningfulClass)
    .slice(0, 4);
  const marks = marksOf(node, run);
  const { name, detail } = nameOf(node, run);
  const aliases = aliasesOf(node).map((alias) => steadyText(alias, run));
  return {
    kind: kindOf(node),
    tag: type && node.tag === 'input' ? `${node.tag}:${type}` : node.tag,
    name,
    marks: Object.keys(marks).length > 0 ? marks : undefined,
    classes: classes.length > 0 ? classes : undefined,
    aliases: aliases.length > 0 ? aliases : undefined,
    detail: nearby(detail),
    wordless: (!!name && !!(marks.icon ?? marks.drawing) && !shownText(node)) || undefined,
    submits: isSoleSubmit(node, tree) || undefined,
    within: area && [area.role ?? area.tag, areaName].filter(Boolean).join(' '),
    inDialog: !!tree.closest(node, isDialog) || undefined,
    heading: nearby(heading && shownText(heading)),
    before: nearby(neighbourOf(node, tree, -1)),
    after: nearby(neighbourOf(node, tree, 1)),
    place: placeAmongControls(node, tree),
  };
}

/** A wrapper that makes a menu's trigger of a button is known by that button's name. */
export const captionOf = perNode((node) => {
  if (labelOf(node) || node.act !== 'click') return labelOf(node);
  const [, inner, another] = [...walk(node)].filter(isControl);
  return inner && !another ? labelOf(inner) : '';
});

/** The name of the picture on a control, also on one that has a name. */
export const pictureOf = perNode((node): string | undefined => {
  if (node.act !== 'click') return undefined;
  const [picture] = [...walk(node)].slice(0, PICTURE_REACH).filter(({ tag }) => /^(svg|i)$/.test(tag));
  const saysWhich = (name: string) =>
    name
      .split(/[-_]+/)
      .slice(1)
      .some((word) => !ICON_SET_WORD.test(word));
  const named = picture && classesOf(picture).filter(isMeaningfulClass).findLast(saysWhich);
  return node.icon ?? iconOf(node)?.name ?? named;
});

/** The shapes of a picture that has no name. On a menu's trigger it says only that there is a menu. */
export const drawingOf = perNode((node): string | undefined => {
  if (node.act !== 'click' || node.states?.['aria-expanded'] || shownText(node) || pictureOf(node)) return undefined;
  return [...walk(node)]
    .slice(0, PICTURE_REACH)
    .find(({ outline }) => outline)
    ?.outline?.toString();
});

export function aliasesOf(node: PageNode): string[] {
  const { id = '' } = node.attributes ?? {};
  const stem = /\d/.test(id) || !isChosenName(id) ? id.match(/\p{L}{3,}/gu)?.join('-') : undefined;
  // One word and a number, as in `plan-2`, is one of a series.
  return [...(node.aliases ?? []), stem?.includes('-') ? stem : undefined].filter(isChosenName);
}

/** A card is named by its title. */
function nameOf(node: PageNode, run: Run): { name: string; detail?: string } {
  const blocks = isField(node) || node.attributes?.['aria-label'] ? [] : textBlocks(node).slice(0, 5);
  const isCard = blocks.filter(({ inline }) => !inline).length > 0 && blocks.length > 1 && blocks[0] !== node;
  const [title, ...rest] = isCard ? blocks.map(shownText).filter((text) => /[\p{L}\p{N}]/u.test(text)) : [];
  const content = isField(node) ? tidy(node.value ?? '') || shownText(node) : '';
  const badges = [...walk(node)]
    .slice(1, 30)
    .map(directText)
    .filter((text) => /^\d+\+?$/.test(text));
  const label = title ?? captionOf(node);
  const isNamedByContent = content && !node.attributes?.['aria-label'] && label !== node.attributes?.placeholder;
  return {
    name: steadyText(isNamedByContent ? label.replace(content, '') : label, run, badges),
    detail: rest.join(' '),
  };
}

function marksOf(node: PageNode, run: Run): Record<string, string> {
  const { attributes = {} } = node;
  const chosen = (value = '') => [unversioned(value, node)].find(isChosenName);
  const value = TOGGLE_ROLES.has(node.role ?? '') || node.role === 'button' ? attributes.value : undefined;
  const data = Object.entries(attributes).filter(([name, text]) =>
    isNamingData(name, text.replace(/^[^\p{L}\d]+/u, ''), run),
  );
  const marks = {
    testid: chosen(attributes[run.testIdAttribute]),
    id: chosen(attributes.id),
    name: [attributes.name?.replace(/\d{3,}/g, '#'), value].filter(Boolean).join('='),
    href: addressMark(attributes.href ?? attributes.formaction) ?? addressMark(node.route),
    title: attributes.title,
    placeholder: attributes.placeholder,
    autocomplete: attributes.autocomplete?.replace(/^(on|off)$/, ''),
    icon: pictureOf(node),
    controls: chosen(attributes['aria-controls']),
    ...Object.fromEntries(data.slice(0, 3)),
  };
  const steady = Object.entries(marks).map(([mark, text]) => [mark, text && steadyText(text, run)]);
  const code = node.handler?.replace(run.bindings.unique, '');
  const isRelay = code?.split(' ').every((word) => RELAYING.has(word));
  // Code may hold a key, so only its hash is kept.
  const hashed = [
    [isRelay ? 'relay' : 'handler', hashOf(code)],
    ['drawing', hashOf(drawingOf(node))],
  ];
  return Object.fromEntries([...steady, ...hashed].filter(([, text]) => text));
}

export const hashOf = (text?: string) => text && createHash('sha256').update(text).digest('hex').slice(0, 6);

/** An address without its origin, and without the values in its query that may be tokens. */
export function addressMark(address: string | undefined): string | undefined {
  if (!address || /^(#|javascript:.*|blob:.*|data:.*)$/.test(address)) return undefined;
  return address
    .replace(/^https?:\/\/[^/]+/, '')
    .replace(/=([^&#]+)/g, (whole, value) => (isChosenName(value) && value.length <= 20 ? whole : '=*'))
    .replace(/[\w-]{24,}/g, (word) => (/\d/.test(word) ? '*' : word));
}

const NEIGHBOUR_REACH = 40;

function neighbourOf(node: PageNode, tree: PageTree, direction: 1 | -1): string | undefined {
  const start = placeIn(tree, node) + (direction === 1 ? tree.subtreeOf(node).length : -1);
  for (let distance = 0; distance < NEIGHBOUR_REACH; distance++) {
    const other = tree.nodes[start + distance * direction];
    if (!other) return undefined;
    if (other.unseen || other.ticking || tree.contains(other, node) || !(isControl(other) || directText(other)))
      continue;
    const control = controlOf(tree, other);
    if (control === node) continue;
    const text = isField(control) ? (control.name ?? control.attributes?.placeholder) : labelOf(control);
    if (text && text !== labelOf(node)) return text;
  }
  return undefined;
}

const GROUP_REACH = 3;
const LARGEST_GROUP = 12;

function placeAmongControls(node: PageNode, tree: PageTree): string | undefined {
  if (!isControl(node)) return undefined;
  for (const above of tree.ancestorsOf(node).slice(0, GROUP_REACH)) {
    const group: PageNode[] = [];
    for (const inner of walk(above)) if (isControl(inner) && group.push(inner) > LARGEST_GROUP) return undefined;
    if (group.length > 1) return `${group.indexOf(node) + 1}/${group.length}`;
  }
  return '1/1';
}
