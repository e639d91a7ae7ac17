import { STEP_ASIDE, WIDGET_TAG } from '../flow/gesture.ts';
import type { Approach } from '../flow/page-node.ts';
import { matches } from './matches.ts';
import { hoverEffects, selfAndAncestors } from './mutations.ts';
import { nearestReadId } from './read.ts';

export function approach(element: Element): Approach {
  const revealer = revealerOf(element);
  const cover = coverOf(element);
  return { coveredBy: cover && nearestReadId(cover), revealedBy: revealer && nearestReadId(revealer) };
}

function coverOf(element: Element): Element | undefined {
  let hit = hitAtMiddle(element);
  if (!hit) {
    element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    hit = hitAtMiddle(element);
  }
  const control = element.closest('button, a, [role=button], [role=link]') ?? element;
  return !hit || [...selfAndAncestors(hit)].includes(control) ? undefined : hit;
}

function hitAtMiddle(element: Element): Element | undefined {
  const box = element.getClientRects()[0] ?? element.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  let hit = document.elementFromPoint(x, y);
  if (hit?.localName === WIDGET_TAG) {
    hit.dispatchEvent(new Event(STEP_ASIDE));
    hit = document.elementFromPoint(x, y);
  }
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit ?? undefined;
}

/** The hovered element without which this one would not show, by a style rule or by a script. */
function revealerOf(element: Element): Element | undefined {
  const chain = [...selfAndAncestors(element)];
  const nearestHovered = chain.find((ancestor) => matches(ancestor, ':hover'));
  const selectors = hoverSelectors(element.getRootNode() as Document | ShadowRoot);
  for (const ancestor of chain) {
    const trigger = hoverEffects.get(ancestor);
    if (trigger && matches(trigger, ':hover') && !ancestor.contains(trigger))
      return chain.includes(trigger.parentElement ?? trigger) ? nearestHovered : trigger;
    const rule = selectors.find((selector) => matches(ancestor, selector));
    if (!rule) continue;
    const hovered = chain.filter((above) => above !== ancestor && matches(above, ':hover'))[0];
    return /:hover\s*[+~]/.test(rule) ? (hovered?.querySelector(':scope > :hover') ?? hovered) : hovered;
  }
  return undefined;
}

const selectorsBySheet = new WeakMap<CSSStyleSheet, { rules: number; selectors: string[] }>();

/** Selectors of the rules that show one element while another is hovered. */
function hoverSelectors(root: Document | ShadowRoot): string[] {
  return [...root.styleSheets, ...root.adoptedStyleSheets].flatMap((sheet) => {
    let rules: CSSRuleList;
    try {
      rules = sheet.cssRules;
    } catch {
      return []; // A sheet from another origin cannot be read.
    }
    const known = selectorsBySheet.get(sheet);
    if (known?.rules === rules.length) return known.selectors;
    const selectors = [...revealingSelectors(rules, '')];
    selectorsBySheet.set(sheet, { rules: rules.length, selectors });
    return selectors;
  });
}

function* revealingSelectors(rules: CSSRuleList, parent: string): Generator<string> {
  for (const rule of rules) {
    const selector = rule instanceof CSSStyleRule ? rule.selectorText.replace(/(?<!\\)&/g, `:is(${parent})`) : parent;
    const style = 'style' in rule && selector ? (rule.style as CSSStyleDeclaration) : undefined;
    const shows =
      style &&
      ((style.display && style.display !== 'none') || style.visibility === 'visible' || style.pointerEvents === 'auto');
    if (shows && /:hover[^,]*[\s>+~]/.test(selector) && CSS.supports(`selector(:is(${selector}))`))
      yield* selector.includes('(') ? [selector] : selector.split(',').filter((part) => /:hover.*[\s>+~]\S/.test(part));
    if ('cssRules' in rule) yield* revealingSelectors(rule.cssRules as CSSRuleList, selector);
  }
}
