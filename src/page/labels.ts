const LABELABLE = [
  HTMLButtonElement,
  HTMLInputElement,
  HTMLMeterElement,
  HTMLOutputElement,
  HTMLProgressElement,
  HTMLSelectElement,
  HTMLTextAreaElement,
];

/**
 * The browser searches the whole document for each control's `labels`, which is quadratic in a long list.
 * While `work` runs, and no script of the page's can, they come from an index.
 */
export function withLabelIndex<T>(work: () => T): T {
  const indexes = new Map<Node, Map<Element | null, HTMLLabelElement[]>>();
  function get(this: Element): HTMLLabelElement[] {
    const root = this.getRootNode() as Document | ShadowRoot;
    const index = indexes.get(root) ?? labelsByControl(root);
    indexes.set(root, index);
    return index.get(this) ?? [];
  }
  const natives = LABELABLE.map(({ prototype }) => Object.getOwnPropertyDescriptor(prototype, 'labels'));
  for (const { prototype } of LABELABLE) Reflect.defineProperty(prototype, 'labels', { get });
  try {
    return work();
  } finally {
    for (const [index, { prototype }] of LABELABLE.entries())
      Reflect.defineProperty(prototype, 'labels', natives[index] ?? {});
  }
}

function labelsByControl(root: Document | ShadowRoot) {
  const index = new Map<Element | null, HTMLLabelElement[]>();
  for (const label of root.querySelectorAll('label')) {
    const { control } = label;
    if (control) index.set(control, [...(index.get(control) ?? []), label]);
  }
  return index;
}
