import * as aria from 'ivya/utils';
import { CONTROL_ROLES, type PageNode, TOGGLE_ROLES } from '../flow/page-node.ts';
import { collapse, tidy } from '../flow/text.ts';
import { handlerOf, handlerWords, listeners } from './handlers.ts';
import { idFor } from './ids.ts';
import { matches } from './matches.ts';
import { isTicking } from './mutations.ts';
import { addOwnerTraits } from './owners.ts';

export interface Surroundings {
  /** Their names. */
  attributes: string[];
  style: CSSStyleDeclaration;
  display: string;
  cursor: string;
  testIdAttribute: string;
  ariaHidden: boolean;
  parentCursor: string;
  holdsControls: boolean;
  /** The roles that tags have been found to have in this table. */
  roles: Map<string, string | null>;
  /** Its name at the last read. */
  lastName?: string;
}

const KEPT_ATTRIBUTES =
  /^(id|class|name|type|(xlink:)?href|src|title|alt|placeholder|autocomplete|formaction|contenteditable|aria-(label|controls|owns|live)|data-.+)$/;
const NO_ROLES = new Set(['generic', 'presentation', 'none']);
const ROLED_BY_PLACE = new Set(['tr', 'td', 'p', 'button']);
const NAMED_BY_CONTENT = new Set([...CONTROL_ROLES, 'heading', 'img', 'tooltip']);
const NAMED_TAGS = new Set(['fieldset', 'table', 'figure', 'output', 'progress', 'meter']);
const BUTTON_INPUTS = new Set(['button', 'submit', 'reset', 'image', 'checkbox', 'radio', 'file']);
const ICON_CLASS =
  /^(?!color-)(?:.*icon[-_].+|.+[-_]icon|(?:fa|bi|mdi|ti|pi|lucide)-(?!solid|regular|light|fw|lg|sm|\dx).+)$/i;
const MAX_OPTIONS = 2000;
const MAX_SHAPES = 8;
const MAX_PATH = 1000;

const passwordFields = new WeakSet<Element>();

/** Stays true after a "show password" button has made it a text field. */
export function isPasswordField(element: Element): element is HTMLInputElement {
  if (element instanceof HTMLInputElement && (element.type === 'password' || isShownPassword(element)))
    passwordFields.add(element);
  return passwordFields.has(element);
}

/** Forms also say "new-password" on ordinary fields, because browsers ignore autocomplete="off". */
function isShownPassword(field: HTMLInputElement): boolean {
  if (!/-password$/.test(field.autocomplete)) return false;
  const words = [field.name, field.id, field.placeholder, ...labelTexts(field)].join(' ');
  if (!field.autocomplete.endsWith('new-password') || /pass|pwd|secret|token/i.test(words)) return true;
  const root = field.getRootNode() as Document | ShadowRoot;
  const alike = root.querySelectorAll('input[autocomplete$="new-password"]:not([type="password"])');
  // A password and its repetition make two.
  return alike.length <= 2 && !field.role && !/search|email|tel|url|number/.test(field.type);
}

export function isLabelDrawn(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && ['checkbox', 'radio', 'file'].includes(element.type);
}

export function addTraits(element: Element, node: PageNode, around: Surroundings): void {
  const { attributes } = around;
  const role = attributes.includes('role') ? aria.getAriaRole(element) : implicitRole(element, node.tag, around.roles);
  if (role && !NO_ROLES.has(role)) node.role = role;
  if (around.ariaHidden) node.ariaHidden = true;
  if (around.display.startsWith('inline') || around.display === 'contents') node.inline = true;
  if (attributes.includes('inert')) node.inert = true;
  if (isTicking(element)) node.ticking = true;
  if (node.tag === 'label' && element instanceof HTMLLabelElement && element.control)
    node.labelOf = idFor(element.control);
  if (
    (attributes.includes('aria-modal') && element.ariaModal === 'true') ||
    (node.tag === 'dialog' && element.matches(':modal'))
  )
    node.modal = true;

  for (const name of attributes) {
    if (!KEPT_ATTRIBUTES.test(name) && name !== around.testIdAttribute) continue;
    const value = element.getAttribute(name) ?? '';
    if (value.length > 300) continue;
    node.attributes ??= {};
    node.attributes[name] = value;
  }
  const act = affordance(element, node, around);
  if (act) node.act = act;
  const outline = node.tag === 'svg' && outlineOf(element);
  if (outline) node.outline = outline;
  addName(element, node, around, attributes.includes('aria-label') || attributes.includes('aria-labelledby'));
  if (!node.act || node.act === 'scroll') return;
  addState(element, node);
  addEffect(element, node);
}

function implicitRole(element: Element, tag: string, known: Surroundings['roles']): string | null | undefined {
  if (tag === 'div' || tag === 'span') return undefined;
  if (!ROLED_BY_PLACE.has(tag)) return aria.getAriaRole(element);
  if (!known.has(tag)) known.set(tag, aria.getAriaRole(element));
  return known.get(tag);
}

/** A number that tells a picture from the other icons of a page. */
function outlineOf(picture: Element): number {
  let hash = 0;
  const shapes = picture.querySelectorAll('[d], [points]');
  for (let index = 0; index < Math.min(shapes.length, MAX_SHAPES); index++) {
    const path = shapes[index]?.getAttribute('d') ?? shapes[index]?.getAttribute('points') ?? '';
    for (let at = 0; at < Math.min(path.length, MAX_PATH); at++) hash = (hash * 31 + path.charCodeAt(at)) | 0;
  }
  return hash;
}

function affordance(
  element: Element,
  node: PageNode,
  { attributes, style, display, cursor, parentCursor, holdsControls }: Surroundings,
): PageNode['act'] {
  if (element instanceof HTMLInputElement) return BUTTON_INPUTS.has(element.type) ? 'click' : 'edit';
  const editable =
    element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
  if (editable || node.tag === 'textarea') return 'edit';
  if (CONTROL_ROLES.has(node.role ?? '') || node.tag === 'summary') return 'click';
  if (node.tag === 'body' || node.tag === 'html' || node.labelOf !== undefined) return undefined;
  if (cursor !== parentCursor && /^(pointer|grab|move)$/.test(cursor)) return 'click';
  const mayScroll = display !== 'inline' && display !== 'table-row' && /auto|scroll/.test(style.overflowY);
  if (mayScroll && element.scrollHeight > element.clientHeight + 8) return 'scroll';
  // A listener on something large is there for the things inside it.
  if (holdsControls || parentCursor === 'pointer') return undefined;
  const html = element as HTMLElement;
  const invites =
    listeners.has(element) ||
    html.onclick ||
    html.ondblclick ||
    (attributes.includes('draggable') && element.getAttribute('draggable') === 'true');
  if (!invites && !(attributes.includes('tabindex') && html.tabIndex >= 0 && !node.role)) return undefined;
  const { length } = (element.textContent ?? '').trim();
  const { width, height } = element.getBoundingClientRect();
  const isPanel = height > 200 || width * height === 0 || (length === 0 && width > 200);
  return element.childElementCount <= 5 && length <= 200 && !isPanel ? 'click' : undefined;
}

function addName(element: Element, node: PageNode, around: Surroundings, labelled: boolean): void {
  if (
    node.role &&
    (labelled || NAMED_BY_CONTENT.has(node.role) || NAMED_TAGS.has(node.tag) || node.attributes?.title)
  ) {
    // Behind a modal dialog a control keeps the name that it had.
    const name = (around.ariaHidden && around.lastName) || aria.getElementAccessibleName(element, around.ariaHidden);
    // Generated content with alternative text, as in content: "x" / "", is named by the alternative alone.
    if (name) node.name = collapse(name.replace(/\S?" \/ "/g, ''));
  }
  if (labelled || (node.act && 'labels' in element && node.tag !== 'button')) {
    const labels = labelTexts(element).map(collapse).filter(Boolean);
    if (labels.length) node.labels = labels;
  }
  if (node.act !== 'click' || tidy(node.name ?? element.textContent ?? '')) return;
  const classes = [element, ...element.querySelectorAll('[class]')].flatMap((holder) => [...holder.classList]);
  const icon = classes.findLast((name) => ICON_CLASS.test(name));
  if (icon) node.icon = icon;
}

function addEffect(element: Element, node: PageNode): void {
  const handler = handlerOf(element);
  const words = handlerWords(handler);
  if (words) node.handler = words;
  addOwnerTraits(element, node, handler);
  if (node.act === 'edit' || !(element instanceof HTMLButtonElement || element instanceof HTMLInputElement)) return;
  if (element.form && element.type === 'submit') node.submits = idFor(element.form);
  // The value of an input that is a button is its caption.
  const sent = node.role === 'button' && node.tag === 'input' ? null : element.getAttribute('value');
  if (sent && sent.length <= 100) node.attributes = { ...node.attributes, value: sent };
}

function labelTexts(element: Element): string[] {
  const references = aria.getAriaLabelledByElements(element);
  const own = element.getAttribute('aria-label');
  if (!references && own?.trim()) return [own];
  return [...(references ?? (element as HTMLInputElement).labels ?? [])].map((label) => label.textContent ?? '');
}

/** Spares most controls a walk that works out the role of every ancestor. */
function mayBeDisabled(element: Element): boolean {
  return (
    element.getRootNode() !== document ||
    matches(element, ':is([disabled], [aria-disabled]), :is([disabled], [aria-disabled]) *')
  );
}

function addState(element: Element, node: PageNode): void {
  if (mayBeDisabled(element) && aria.getAriaDisabled(element)) node.disabled = true;
  if (element.ariaInvalid === 'true') node.invalid = true;
  if (TOGGLE_ROLES.has(node.role ?? '')) node.checked = aria.getAriaChecked(element);
  for (const name of ['aria-pressed', 'aria-expanded', 'aria-selected'] as const) {
    const state = element.getAttribute(name);
    if (state) node.states = { ...node.states, [name]: state };
  }
  if (element instanceof HTMLSelectElement) {
    node.value = element.value;
    node.options = [...element.options]
      .slice(0, MAX_OPTIONS)
      .map((option) =>
        option.matches(':disabled')
          ? [collapse(option.label), option.value, true]
          : [collapse(option.label), option.value],
      );
  } else if (isPasswordField(element)) node.password = element.value ? 'filled' : 'empty';
  else if (node.act === 'edit')
    node.value = 'value' in element ? String(element.value) : editorText(element as HTMLElement);
  else if (element.ariaValueNow) node.value = element.ariaValueText ?? element.ariaValueNow;
  if (node.act === 'edit' && (element as HTMLInputElement).readOnly) node.readOnly = true;
  if (matches(element, ':user-invalid')) node.invalid = true;
}

function editorText(editor: HTMLElement): string {
  // biome-ignore lint/performance/useDomNodeTextContent: textContent lacks the line breaks
  return editor.innerText.trim();
}
