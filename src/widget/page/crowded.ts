import { getByRoleSelector, getByTestIdSelector, getByTextSelector, type Ivya } from 'ivya';
import { getAriaRole, getElementAccessibleName } from 'ivya/utils';
import { parentOf } from './frames.ts';

// Playwright's generator searches the whole page for each of hundreds of candidates, which freezes a long table for
// minutes. Here only a few plain selectors search the page, to find the row or form that holds the element.

const CROWD = 2000;
const SMALL_PART = 100;
const TEXTS_TRIED = 5;
const LONGEST_TEXT = 80;

const sizeOf = (scope: Element | Document) => scope.getElementsByTagName('*').length;
/** A name with digits may be generated. */
const isWord = (name: string) => /^[a-z][a-z_-]*$/i.test(name);
const isShort = (text: string) => text.length > 0 && text.length <= LONGEST_TEXT;
const kindOf = ({ localName, classList }: Element) =>
  [localName, ...[...classList].filter(isWord).slice(0, 1)].map(CSS.escape).join('.');
const squeezed = (text: string | null) => (text ?? '').replace(/\s+/g, ' ').trim();

export const isCrowded = (element: Element) => sizeOf(element.ownerDocument) > CROWD;

/** The largest small thing around an element, such as its row. */
function partAround(element: Element): Element {
  const parent = element.parentElement;
  return parent && sizeOf(parent) <= SMALL_PART ? partAround(parent) : element;
}

function isWithinItsKind(element: Element): boolean {
  for (let outer = parentOf(element); outer; outer = parentOf(outer)) if (outer.matches(kindOf(element))) return true;
  return false;
}

function textsIn(part: Element): string[] {
  const leaves = sizeOf(part) > SMALL_PART ? [] : [...part.querySelectorAll('*')].filter((one) => sizeOf(one) === 0);
  return [...new Set(leaves.map(({ textContent }) => squeezed(textContent)))].filter(isShort).slice(0, TEXTS_TRIED);
}

function byTestId(element: Element): string[] {
  const testId = element.getAttribute('data-testid');
  return testId ? [getByTestIdSelector('data-testid', testId)] : [];
}

const byId = ({ id }: Element) => (isWord(id) ? [`#${id}`] : []);

function byName(element: Element): string[] {
  const role = getAriaRole(element);
  const name = role ? getElementAccessibleName(element, false) : '';
  if (role && isShort(name)) return [getByRoleSelector(role, { name, exact: true })];
  const text = sizeOf(element) === 0 ? squeezed(element.textContent) : '';
  return isShort(text) ? [getByTextSelector(text, { exact: true })] : [];
}

export function quickSelector(engine: Ivya, element: Element): string {
  const find = (selector: string, scope: Node) => engine.querySelectorAll(engine.parseSelector(selector), scope);
  const firstUnique = (target: Element, scope: Node, selectors: string[]) =>
    selectors.find((selector) => {
      const found = find(selector, scope);
      return found.length === 1 && found[0] === target;
    });
  const byPosition = (target: Element, scope: Node) =>
    `${kindOf(target)} >> nth=${find(kindOf(target), scope).indexOf(target)}`;

  const part = partAround(element);
  const page = part.ownerDocument;
  const ownText = () =>
    textsIn(part)
      .map((text) => getByTextSelector(text, { exact: true }))
      .find((text) => find(text, part).length > 0 && find(text, page).every((one) => part.contains(one)));
  // One search for the text is much quicker than a search in each row.
  const byOwnText = () => {
    const text = !isWithinItsKind(part) && ownText();
    return text ? `${kindOf(part)} >> internal:has=${JSON.stringify(text)}` : undefined;
  };
  const outer =
    firstUnique(part, page, [...byTestId(part), ...byId(part), kindOf(part)]) ??
    byOwnText() ??
    firstUnique(part, page, part === element ? byName(part) : []) ??
    byPosition(part, page);
  if (part === element) return outer;
  const inner = firstUnique(element, part, [
    ...byTestId(element),
    ...byName(element),
    ...byId(element),
    kindOf(element),
  ]);
  return `${outer} >> ${inner ?? byPosition(element, part)}`;
}
