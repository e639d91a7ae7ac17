// Runs in Playwright's worker: notes how each locator was built, and where.
import { fileURLToPath } from 'node:url';
import type { Page } from 'playwright-core';
import { type Chain, chainCode, type Site } from '../../flow/chain.ts';
import { type Code, code } from '../../flow/code.ts';

// biome-ignore lint/suspicious/noExplicitAny: the wrappers pass on whatever the spec passed
export type Wrapper = (original: (...args: any[]) => any, self: any, args: any[]) => unknown;

interface Traced {
  page: Page;
  links: { name: string; args: unknown[]; stack: Error }[];
}

const BUILDERS =
  /^(getBy\w+|locator|frameLocator|contentFrame|owner|filter|first|last|nth|and|or|visible|describe|within)$/;
const PLAYWRIGHT_FILE = /[\\/]node_modules[\\/]|^node:/;

const traces = new WeakMap<object, Traced>();
let building = false;

export function wrap(prototype: object, names: RegExp, wrapperFor: (name: string) => Wrapper): void {
  for (const [name, { value: original }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (!names.test(name) || typeof original !== 'function') continue;
    const wrapper = wrapperFor(name);
    Reflect.set(prototype, name, function (this: unknown, ...args: unknown[]) {
      return wrapper(original, this, args);
    });
  }
}

export function traceLocators(page: Page): void {
  const pagePrototype = Object.getPrototypeOf(page);
  const prototypes = [page.locator('*'), page.frameLocator('*')].map(Object.getPrototypeOf);
  for (const prototype of [pagePrototype, ...prototypes])
    wrap(prototype, BUILDERS, (name) => (original, self, args) => {
      const outer = prototype === pagePrototype ? { page: self, links: [] } : traces.get(self);
      // One builder calls another.
      if (building || !outer) return original.apply(self, args);
      const built = untraced(() => original.apply(self, args));
      traces.set(built, { page: outer.page, links: [...outer.links, { name, args, stack: new Error() }] });
      return built;
    });
}

export function untraced<T>(build: () => T): T {
  building = true;
  try {
    return build();
  } finally {
    building = false;
  }
}

/** Nothing for a locator that starts from a `Frame` or holds one that does. */
export function traceOf(locator: object): { page: Page; chain: Chain } | undefined {
  const traced = traces.get(locator);
  if (!traced) return undefined;
  try {
    const chain = traced.links.map(({ name, args, stack }) => ({
      name,
      args: args.filter((argument) => argument !== undefined).map(toCode),
      site: sitesOf(stack)[0],
    }));
    return { page: traced.page, chain };
  } catch {
    return undefined;
  }
}

export function toCode(value: unknown): Code {
  if (typeof value !== 'object' || value === null || value instanceof RegExp) return code.value(value);
  if (Object.getPrototypeOf(value) !== Object.prototype) {
    const inner = traceOf(value);
    if (!inner) throw new Error('Not a locator of a page.');
    return chainCode(inner.chain);
  }
  const given = Object.entries(value).filter(([, field]) => field !== undefined);
  return { kind: 'object', fields: Object.fromEntries(given.map(([key, field]) => [key, toCode(field)])) };
}

/** The calls in the project's own code, innermost first. Playwright has mapped the stack to the sources. */
export function sitesOf({ stack = '' }: Error): Site[] {
  const frames = [...stack.matchAll(/^ +at (?:async )?(?:.*? \()?(.+?):(\d+):(\d+)\)?$/gm)];
  return frames.flatMap(([, place = '', line, column]) => {
    const file = place.startsWith('file:') ? fileURLToPath(place) : place;
    const isOwn = !PLAYWRIGHT_FILE.test(file) && !file.startsWith(import.meta.dirname);
    return isOwn ? { file, line: Number(line), column: Number(column) } : [];
  });
}
