const ids = new WeakMap<object, number>();
let first: number | undefined;
let issued = 0;

/** Fixes where this document's ids start, unless that has been done. */
export function claimIds(firstId: number): number {
  first ??= firstId;
  return first;
}

export function idFor(element: Element): number {
  const id = ids.get(element) ?? (first ?? 0) + issued++;
  ids.set(element, id);
  return id;
}

export function knownId(element: unknown): number | undefined {
  return ids.get(element as object);
}
