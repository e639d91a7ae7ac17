const MAX_SOURCE = 2000;
const MAX_WORDS = 24;
const SYNTAX = new Set(
  'function onclick event return const let var async await this true false null undefined void native code args'.split(
    ' ',
  ),
);

/** The last listener for clicks that each element was given. */
export const listeners = new WeakMap<EventTarget, unknown>();

/** React, Vue, Svelte, Solid and jQuery keep an element's handler on the element, behind a listener of their own. */
function handlerOf(element: Element): unknown {
  for (const key of Reflect.ownKeys(element)) {
    const name = typeof key === 'string' ? key : (key.description ?? '');
    const held = Reflect.get(element, key);
    const handler = name.startsWith('__reactProps$')
      ? held?.onClick
      : name === '_vei'
        ? held?.onClick?.value
        : /^jQuery\d+$/.test(name)
          ? held?.events?.click?.[0]?.handler
          : /^(__|\$\$)click$/.test(name) && held;
    if (handler) return handler;
  }
  return element.getAttribute('onclick') ?? (element as HTMLElement).onclick ?? listeners.get(element);
}

/**
 * The words in the code that a click runs. They outlive a new caption, and tell a control from one that took its place.
 * Short names and those with digits are left out, since a minifier or the data makes them.
 */
export function handlerWords(element: Element): string | undefined {
  const handler = handlerOf(element);
  const source = typeof handler === 'function' ? `${handler.name} ${handler}` : handler;
  if (typeof source !== 'string') return undefined;
  const words = source.slice(0, MAX_SOURCE).match(/(?<![\p{L}\d])\p{L}{3,}(?![\p{L}\d])/gu) ?? [];
  const telling = [...new Set(words)].filter((word) => !SYNTAX.has(word) && word !== 'onClick');
  return telling.slice(0, MAX_WORDS).join(' ') || undefined;
}
