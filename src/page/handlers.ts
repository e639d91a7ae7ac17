const MAX_SOURCE = 2000;
const MAX_WORDS = 24;
const SYNTAX = new Set(
  'function onclick onchange oninput bound event return const let var async await this true false null undefined void native code args'.split(
    ' ',
  ),
);

/** The last listener for clicks that each element was given. */
export const listeners = new WeakMap<EventTarget, unknown>();

type Held = Record<string, unknown> | undefined;

const firstIn = (held: Held) => held?.onClick ?? held?.onChange ?? held?.onInput;

/** React, Vue, jQuery, Svelte and Solid keep an element's handler on the element, behind a listener of their own. */
const KEEPERS: [key: RegExp, read: (held: Held) => unknown][] = [
  [/^__reactProps\$/, firstIn],
  [/^_vei$/, (held) => (firstIn(held) as Held)?.value],
  [/^jQuery\d+$/, (held) => ((held?.events as Held)?.click as Held[] | undefined)?.[0]?.handler],
  [/^events$/, (held) => held?.click],
  [/^((__|\$\$)(click|input|change)|_assign)$/, (held) => held],
];

export function handlerOf(element: Element): unknown {
  for (const key of Reflect.ownKeys(element)) {
    const name = typeof key === 'string' ? key : (key.description ?? '');
    const handler = KEEPERS.find(([pattern]) => pattern.test(name))?.[1](Reflect.get(element, key));
    if (handler) return handler;
  }
  // The attribute comes first because reading the property would compile it.
  const inline = (name: string) => element.getAttribute(name) ?? Reflect.get(element, name);
  return inline('onclick') ?? listeners.get(element) ?? inline('onchange') ?? inline('oninput');
}

/**
 * The words in the code that a click or an edit runs. They outlive a new caption, and tell a control from one that took its place.
 * Short names and those with digits are left out, since a minifier or the data makes them.
 */
export function handlerWords(handler: unknown): string | undefined {
  const source = typeof handler === 'function' ? `${handler.name} ${handler}` : handler;
  if (typeof source !== 'string') return undefined;
  const words = source.slice(0, MAX_SOURCE).match(/(?<![\p{L}\d])\p{L}{3,}(?![\p{L}\d])/gu) ?? [];
  const telling = [...new Set(words)].filter((word) => !SYNTAX.has(word.toLowerCase()));
  return telling.slice(0, MAX_WORDS).join(' ') || undefined;
}
