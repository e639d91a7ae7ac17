import type { Sketch } from '../../browser/locate/sketch.ts';
import { type Chain, isPositional, type Link, linksOf, optionsOf, plainValue } from '../../flow/chain.ts';
import { code } from '../../flow/code.ts';
import { collapse } from '../../flow/text.ts';

/** A text that a locator searches for. */
export interface Wanted {
  text: string | RegExp;
  exact: boolean;
}

/** What a locator says, as far as a repair has to respect it. */
export interface Reading {
  /** The links that find a container. */
  scope: Chain;
  /** The links that find the element in it. */
  own: Chain;
  /** The texts that pick a row, outermost first. */
  keys: Wanted[];
  /** The names of the other containers. */
  areas: Wanted[];
  /** The element's own name or text. */
  names: Wanted[];
  positional: boolean;
}

const ITEM_ROLE = /^(row|listitem|article|cell|gridcell|rowheader|treeitem)$/;
const CONTROL = /^(button|link|tab|menuitem|a|label|summary)\b/;
const TEXT_IN_SELECTOR =
  /:(?:has-)?text(-is)?\(\s*(["'])(.*?)\2\s*\)|(?:^|>> )text=(?:(["'])(.*?)\4|(.+?)(?= >>|$))|\[aria-label=(["'])(.*?)\7\]/g;

const firstText = (link: Link) => String(plainValue(link.args[0]));
const isClimb = (link?: Link) => link?.name === 'locator' && /^(xpath=)?\.\.|ancestor::/.test(firstText(link));
const isSearch = (link: Link) =>
  link.name.startsWith('getBy') || (link.name === 'locator' && !isClimb(link) && firstText(link) !== 'visible=true');

export function textsOf(chain: Chain): Wanted[] {
  return chain.flatMap((link) => {
    const options = optionsOf(link);
    const exact = plainValue(options.exact) === true;
    const searched = /^getBy(Text|Label|Placeholder|Title|AltText)$/.test(link.name) ? link.args[0] : undefined;
    const given = [searched, options.name, options.hasText, options.hasNotText]
      .map(plainValue)
      .flatMap((text) => (typeof text === 'string' || text instanceof RegExp ? [{ text, exact }] : []));
    const inSelector = link.name === 'locator' ? [...firstText(link).matchAll(TEXT_IN_SELECTOR)] : [];
    return [
      ...given,
      ...inSelector.map(([, is, , inCall, quote, quoted, bare, , label]) => ({
        text: inCall ?? quoted ?? bare ?? label ?? '',
        exact: !!(is || quote || label),
      })),
      ...[...link.args, options.has, options.hasNot].flatMap((inner) => (inner ? textsOf(linksOf(inner)) : [])),
    ];
  });
}

export function read(chain: Chain): Reading {
  const start = Math.max(chain.findLastIndex(isSearch), 0);
  const reading: Reading = {
    scope: chain.slice(0, start),
    own: chain.slice(start),
    keys: [],
    areas: [],
    names: [],
    positional: isPositional(chain),
  };
  for (const [index, link] of chain.entries()) {
    const searcher = chain.slice(0, index + 1).findLast(isSearch) ?? link;
    const texts = textsOf([link]);
    const isOwn = index >= start && !reading.own.some(isClimb);
    const filters = link.name === 'filter' || link.name === 'locator';
    // In `tr:has-text("Ada") button`, the text belongs to a container.
    const goesOn = link.name === 'locator' && /["']\)\s+\S| >> /.test(firstText(link));
    const namesItem = searcher.name === 'getByRole' ? ITEM_ROLE.test(firstText(searcher)) : false;
    if (
      isOwn &&
      !namesItem &&
      !goesOn &&
      (!filters || CONTROL.test(firstText(searcher)) || /^text=/.test(firstText(link)))
    )
      reading.names.push(...texts);
    else if (filters || namesItem || link.name === 'getByText' || isClimb(chain[index + 1]))
      reading.keys.push(...texts);
    else reading.areas.push(...texts);
  }
  return reading;
}

/** A scope without the text that picks its row, or nothing if its last link picks none. */
export function anyRow(scope: Chain): Chain {
  const last = scope.at(-1);
  if (!last || textsOf([last]).length === 0) return [];
  if (last.name === 'filter') return scope.slice(0, -1);
  const namesItem = last.name === 'getByRole' && ITEM_ROLE.test(firstText(last));
  return namesItem ? scope.with(-1, { ...last, args: last.args.slice(0, 1) }) : [];
}

const SELECTOR_STEP = /(?:text=(?:(?! >> ).)*|"[^"]*"|'[^']*'|\[[^\]]*\]|\([^)]*\)|[^\s>])+/g;

/** Gives the container in a selector a link of its own: `#row-7 td button` is looked for in `#row-7`. */
export function splitSelector(chain: Chain): Chain {
  const { scope, own } = read(chain);
  const [link, ...rest] = own;
  if (link?.name !== 'locator' || typeof plainValue(link.args[0]) !== 'string') return chain;
  const selector = firstText(link);
  const steps = [...selector.matchAll(SELECTOR_STEP)];
  const last = steps.slice(0, -1).findLastIndex(([step]) => /[#.[:=]/.test(step));
  const [container, inner] = [steps[last], steps[last + 1]];
  if (!container || !inner || /^(xpath=|\(*\.*\/)/.test(selector) || /,$/.test(container[0])) return chain;
  const part = (text: string, ...options: Link['args']) => ({ ...link, args: [code.value(text), ...options] });
  const outer = part(selector.slice(0, container.index + container[0].length));
  return [...scope, outer, part(selector.slice(inner.index), ...link.args.slice(1)), ...rest];
}

/** Whether it counts its way to an element, as `nth(2)` does. The first and the last exist in any list. */
export function counts(chain: Chain): boolean {
  return chain.some((link) =>
    link.name === 'nth'
      ? !/^(0|-1)$/.test(firstText(link))
      : link.name === 'locator' && /nth=[1-9]|:nth-[\w-]+\((?!1\))/.test(firstText(link)),
  );
}

/** Whether Playwright would take a text for the wanted one. */
export function fits({ text: wanted, exact }: Wanted, text: string): boolean {
  if (wanted instanceof RegExp) return text.search(wanted) >= 0;
  return exact
    ? collapse(text) === collapse(wanted)
    : collapse(text).toLowerCase().includes(collapse(wanted).toLowerCase());
}

/** The words that a text or a pattern spells out. */
export function spelled({ text }: Wanted): string {
  if (typeof text === 'string') return text;
  return collapse(text.source.replace(/\\[a-z]|\[[^\]]*\]|\([^()]*\)\?|\{[\d,]+\}|.\?|[\\^$.*+()]/gi, ' '));
}

const SELECTOR_MARKS = /#([\w-]+)|\.([a-z][\w-]*)|\[([\w-]+)[*^$~]?=["']?([^"'\]]*)/gi;

/** All that a locator tells of the element that it found, for a spec that has no fingerprints. */
export function sketchFrom(own: Chain): Sketch {
  const [link] = own;
  const [name] = textsOf(own);
  const marks: Record<string, string> = {};
  const classes: string[] = [];
  const subject =
    link?.name === 'locator'
      ? (firstText(link)
          .replace(TEXT_IN_SELECTOR, '')
          .split(/[\s>](?![^[]*\])/)
          .at(-1) ?? '')
      : '';
  if (link?.name === 'getByTestId') marks.testid = firstText(link);
  for (const [, id, className, attribute, value = ''] of subject.matchAll(SELECTOR_MARKS)) {
    if (className) classes.push(className);
    else if (attribute !== 'type') marks[id ? 'id' : (attribute ?? '')] = id ?? value;
  }
  const kind = link?.name === 'getByRole' ? firstText(link) : '';
  return { kind, tag: /^[a-z]*/.exec(subject)?.[0] ?? '', name: name ? spelled(name) : '', marks, classes };
}
