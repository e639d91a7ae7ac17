import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The secrets that the specs and their support file read. */
export function secretsReadIn(specsDir: string): string[] {
  if (!existsSync(specsDir)) return [];
  const files = readdirSync(specsDir, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /\.[cm]?[jt]sx?$/.test(file),
  );
  const names = files.flatMap((file) => {
    const code = readFileSync(join(specsDir, file), 'utf8').replace(/^\s*(\/\/|\/?\*).*/gm, '');
    return [...code.matchAll(/\bsecret\(\s*['"`](\w+)['"`]/g)].flatMap(([, name]) => name ?? []);
  });
  return [...new Set(names)].sort();
}
