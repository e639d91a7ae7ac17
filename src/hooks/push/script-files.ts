import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { foldersUpFrom } from '../../project/paths.ts';

const LARGEST = 256 * 1024;

function smallText(file: string): string | undefined {
  try {
    const stat = statSync(file, { throwIfNoEntry: false });
    return stat?.isFile() && stat.size <= LARGEST ? readFileSync(file, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/** A file's source, unless its first line names another language than the shell's. */
export function shellScriptAt(cwd: string, path: string): string | undefined {
  const text = smallText(resolve(cwd, path));
  return text?.includes('\0') || /^#!(?!.*sh\b)/.test(text ?? '') ? undefined : text;
}

/** The scripts of the nearest package.json, and its folder. */
export function packageScripts(cwd: string): { folder: string; scripts: Map<string, string> } | undefined {
  for (const folder of foldersUpFrom(cwd)) {
    const text = smallText(join(folder, 'package.json'));
    if (text === undefined) continue;
    try {
      const entries = Object.entries(JSON.parse(text.trim()).scripts ?? {});
      return { folder, scripts: new Map(entries.map(([name, script]) => [name, String(script)])) };
    } catch {
      return undefined;
    }
  }
  return undefined;
}
