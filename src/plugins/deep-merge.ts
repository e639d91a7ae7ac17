import type { Untyped } from '../sdk/schema.ts';

const isPlain = (value: unknown) => !!value && Object.getPrototypeOf(value) === Object.prototype;

/** Objects merge at every depth. Anything else, lists included, is replaced. */
export function deepMerge(under: Untyped, over: Untyped): Untyped {
  // Someone who quotes "false" or "12" means the value, if that is what it replaces.
  if (typeof under === 'boolean' && (over === 'true' || over === 'false')) return over === 'true';
  if (typeof under === 'number' && typeof over === 'string' && /^-?\d+(\.\d+)?$/.test(over)) return Number(over);
  if (!isPlain(under) || !isPlain(over)) return over === undefined ? under : over;
  const own = (holder: Untyped, key: string) => (Object.hasOwn(holder, key) ? holder[key] : undefined);
  return Object.fromEntries(
    Object.keys({ ...under, ...over }).map((key) => [key, deepMerge(own(under, key), own(over, key))]),
  );
}
