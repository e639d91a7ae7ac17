/** A form's fields hide its own members: with a field named "matches", it has no such method. */
export function matches(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}
