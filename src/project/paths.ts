import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';

/** A folder and every folder above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

export function existingFiles(folder: string, names: readonly string[]): string[] {
  return names.map((name) => join(folder, name)).filter((path) => existsSync(path));
}

/** Whether `path` is `folder` or lies below it. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** A relative path with forward slashes on every platform. */
export function portablePath(from: string, path: string): string {
  return relative(from, path).split(sep).join('/');
}

/** Where Node would find a package. Links are not followed, so the path outlives an upgrade under pnpm. */
export function installedFolder(from: string, name: string): string | undefined {
  return foldersUpFrom(from)
    .map((folder) => join(folder, 'node_modules', name))
    .find((folder) => existsSync(join(folder, 'package.json')));
}
