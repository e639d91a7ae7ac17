import type { CssPart, Locator, LocatorPart } from '../../flow/locator.ts';
import type { PageNode } from '../../flow/page-node.ts';
import { walk } from '../tree/page-tree.ts';
import { classesOf } from '../tree/query.ts';
import { isChosenName, isMeaningfulClass } from './stable-names.ts';

export interface Icon {
  name: string;
  /** Finds the element that draws it, where a selector can. */
  selector?: CssPart;
}

const ICON_ATTRIBUTES = ['data-icon', 'data-lucide', 'data-feather', 'data-testid'];

/** The picture on a control that has no name. A sprite or an attribute says which; a class may only say "icon". */
export function iconOf(control: PageNode): Icon | undefined {
  if (control.act !== 'click') return undefined;
  let left = 12;
  for (const { tag, attributes = {} } of walk(control)) {
    if (left-- === 0) break;
    const { href } = attributes;
    const sprite = tag === 'use' && /#([a-z][\w-]*)$/i.exec(href ?? attributes['xlink:href'] ?? '')?.[1];
    if (sprite) {
      // The address of a sprite file changes with each build.
      const attribute = href?.startsWith('#') && { name: 'href', value: href };
      return { name: sprite, selector: attribute ? { by: 'css', tag, attribute } : undefined };
    }
    const name = tag === 'svg' && ICON_ATTRIBUTES.find((candidate) => isChosenName(attributes[candidate]));
    const value = name && attributes[name];
    if (name && value) return { name: value, selector: { by: 'css', attribute: { name, value } } };
  }
  const { icon } = control;
  if (!icon) return undefined;
  return { name: icon, selector: /^[\w-]+$/.test(icon) ? { by: 'css', className: icon } : undefined };
}

export function iconHandles(control: PageNode): Locator[] {
  const icon = iconOf(control)?.selector;
  if (!icon) return [];
  const { role, tag, ariaHidden } = control;
  const kind: LocatorPart = role && !ariaHidden ? { by: 'role', role } : { by: 'css', tag };
  return [classesOf(control).includes(icon.className ?? '') ? [icon] : [kind, { by: 'having', inner: [icon] }]];
}

function saysPurpose(className: string): boolean {
  return isMeaningfulClass(className) && !/^(wrapper|inner|outer|main|content|item|icon|button|btn)$/.test(className);
}

/** What the source says that a control without a name is for. */
export function hintFor(control: PageNode): string | undefined {
  const { id, name, 'data-testid': testId } = control.attributes ?? {};
  return (
    iconOf(control)?.name ??
    [testId, name, id].find(isChosenName) ??
    (control.act === 'edit' ? undefined : classesOf(control).findLast(saysPurpose))
  );
}
