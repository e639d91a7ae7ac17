import { resolve } from 'node:path';
import { isInside } from '../../project/paths.ts';
import type { Untyped } from '../../sdk/schema.ts';
import type { PluginStorage } from '../../sdk/session.ts';
import type { HostApi } from '../protocol.ts';

/** The host keeps the file, since it is shared with other servers under a lock. */
export function createStorage(host: HostApi, folder: string): PluginStorage {
  const get = async (key: string, fallback: unknown = null): Promise<Untyped> =>
    (await host.storage({ op: 'get', key })) ?? fallback;
  const set = async (key: string, value: unknown, ttlMs?: number) =>
    void (await host.storage({ op: 'set', key, value, ttlMs }));
  return {
    get,
    getJSON: get,
    getWithExpiry: get,
    set: (key, value) => set(key, value),
    setJSON: (key, value) => set(key, value),
    setWithExpiry: set,
    delete: async (key) => (await host.storage({ op: 'delete', key })) === true,
    clear: async () => void (await host.storage({ op: 'clear' })),
    list: async (prefix = '') =>
      ((await host.storage({ op: 'list' })) as string[]).filter((key) => key.startsWith(prefix)),
    async remember(key: string, second: Untyped, third?: Untyped) {
      const [make, ttlMs] = typeof second === 'function' ? [second, third] : [third, second];
      const known = await get(key);
      if (known !== null) return known;
      const made = await make();
      await set(key, made, ttlMs);
      return made;
    },
    async update(key, change) {
      for (;;) {
        const old = await get(key);
        const value = await change(structuredClone(old));
        if (await host.storage({ op: 'set', key, value, ifStill: { value: old } })) return value;
      }
    },
    getPath(...parts) {
      const path = resolve(folder, ...parts);
      // A backslash is refused as it would be on Windows, so that a plugin behaves the same everywhere.
      if (
        isInside(folder, resolve(folder, ...parts.map((part) => part.replaceAll('\\', '/')))) &&
        isInside(folder, path)
      )
        return path;
      throw new Error(`${JSON.stringify(parts.join('/'))} leads out of the plugin's data folder.`);
    },
  };
}
