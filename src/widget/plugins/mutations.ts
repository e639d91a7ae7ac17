import type { WidgetPluginSpec } from './spec.ts';

/** A plugin's `domMutations`. They are applied after every drawing, since elements come and go. */
export class Mutations {
  readonly #hidden = new Set<HTMLElement>();
  readonly #classes = new Map<Element, Set<string>>();

  apply(root: ShadowRoot, { hide = [], addClass = {} }: NonNullable<WidgetPluginSpec['domMutations']>): void {
    for (const known of [this.#hidden, this.#classes])
      for (const element of known.keys()) if (!element.isConnected) known.delete(element as HTMLElement);
    for (const element of hide.flatMap((selector) => [...root.querySelectorAll<HTMLElement>(selector)])) {
      if (!element.hidden) this.#hidden.add(element);
      element.hidden = true;
    }
    for (const [selector, names] of Object.entries(addClass))
      for (const element of root.querySelectorAll(selector))
        for (const name of names.match(/\S+/g) ?? []) {
          if (element.classList.contains(name)) continue;
          element.classList.add(name);
          this.#classes.set(element, (this.#classes.get(element) ?? new Set<string>()).add(name));
        }
  }

  revert(): void {
    for (const element of this.#hidden) element.hidden = false;
    for (const [element, names] of this.#classes) {
      element.classList.remove(...names);
      if (element.classList.length === 0) element.removeAttribute('class');
    }
    this.#hidden.clear();
    this.#classes.clear();
  }
}
