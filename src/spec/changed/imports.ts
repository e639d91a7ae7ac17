// Which files may import which. It reads text and errs towards more imports, as one too many only runs more specs.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import type { Files } from './files.ts';

const IMPORTER = /\.([cm]?[jt]sx?|vue|svelte|astro|mdx|marko)$/;
const LOADER = String.raw`\b(?:import|require|ssrLoadModule|jiti)\s*\(\s*(?:\/\*.*?\*\/\s*)?`;
const STATIC = /\b(?:from|import)\s*(['"])([^'"\n]+)\1/g;
const CALLED = new RegExp(String.raw`${LOADER}(['"\`])([^'"\`\n$]*|\$[^'"\`\n{]+)\1\s*[,)]`, 'g');
const ANY_CALL = new RegExp(LOADER, 'g');
/** These run code that they find by a path or a pattern. */
const RUNS_FILES =
  /\bimport\.meta\.glob|\brequire\.context|['"](?:node:)?(?:vm|child_process|worker_threads)['"]|\beval\(|\bnew Function\(/;
const TYPES_ONLY = /\b(?:import|export)\s+type\s+(?:\{[^}]*\}|\*\s+as\s+\w+|\w+)\s*from\s*(['"]).*?\1/g;
const LITERAL = /(['"`])([^'"`\s]{1,200})\1/g;

export interface Import {
  importer: string;
  /** It happens when the importer asks, so a browser that loaded the importer may not have loaded this. */
  isLazy: boolean;
}

const withoutEnding = (path: string) => path.replace(IMPORTER, '');
/** The paths that a specifier can give for a file. */
const spellingsOf = (path: string) => [withoutEnding(path), withoutEnding(path).replace(/(^|\/)index$/, '')];

export class Imports {
  readonly #files: Files;
  /** By what is imported: `=` and a whole path, `~` and the end of one, `/` and a folder, `#` and one name, or `*`. */
  readonly #index = new Map<string, Import[]>();
  readonly #packages = new Map<string, string>();
  readonly #endings = new Set<string>();

  constructor(files: Files) {
    this.#files = files;
    const paths = [...files.tree.ids.keys()];
    for (const path of paths) for (const ending of endingsOf(path)) this.#endings.add(ending);
    for (const path of files.named('package.json')) {
      const name = /"name"\s*:\s*"([^"]+)"/.exec(files.text(path))?.[1];
      if (name) this.#packages.set(name, posix.dirname(path));
    }
    for (const path of paths) if (IMPORTER.test(path) && !/\.d\.[cm]?ts$/.test(path)) this.#read(path);
  }

  of(path: string): Import[] {
    const folders = path.split('/').slice(0, -1);
    const keys = [
      '*',
      '/.',
      ...spellingsOf(path).map((spelling) => `=${spelling}`),
      ...endingsOf(path).map((ending) => `~${ending}`),
      ...folders.map((_, at) => `/${folders.slice(0, at + 1).join('/')}`),
      ...[...folders, withoutEnding(posix.basename(path))].map((name) => `#${name}`),
    ];
    return keys.flatMap((key) => this.#index.get(key) ?? []).filter(({ importer }) => importer !== path);
  }

  #read(importer: string): void {
    const text = this.#files.text(importer).replace(TYPES_ONLY, '');
    const add = (keys: string[], isLazy: boolean) => {
      for (const key of keys) (this.#index.get(key) ?? this.#index.set(key, []).get(key))?.push({ importer, isLazy });
    };
    for (const [, , specifier = ''] of text.matchAll(STATIC)) add(this.#keysOf(specifier, importer), false);
    const calls = [...text.matchAll(CALLED)];
    for (const [call, , specifier = ''] of calls) add(this.#keysOf(specifier, importer), call.startsWith('import'));
    if (calls.length === [...text.matchAll(ANY_CALL)].length && !RUNS_FILES.test(text)) return;
    // A path that is put together at run time: the last plain name in each other string may be its file or its folder.
    for (const [, , literal = ''] of text.replace(STATIC, '').replace(CALLED, '').matchAll(LITERAL)) {
      const name = literal.split('/').findLast((part) => /^\w[^*${}]*$/.test(part));
      if (name) add([`#${withoutEnding(name)}`], true);
      else if (literal.startsWith('.') && literal.includes('/'))
        add([`/${posix.join(posix.dirname(importer), literal.replace(/\/[^/]*[*$].*|\/$/, ''))}`], true);
    }
  }

  #keysOf(specifier: string, importer: string): string[] {
    const path = withoutEnding(specifier.replace(/\?.*/, '')).replace(/\/$/, '');
    if (/^\.\.?(\/|$)/.test(path)) return [`=${posix.join(posix.dirname(importer), path).replace(/^\.$/, '')}`];
    if (isBuiltin(path) || /^[\w-]+:/.test(path)) return [];
    const [, head = '', rest = ''] = /^(@[^/]+\/[^/]+|[^/]*)\/?(.*)$/.exec(path) ?? [];
    const workspace = this.#packages.get(head);
    if (workspace) return [`/${workspace}`];
    // An alias stands for some folder, so only the rest of the path is known.
    const endings = [path.replace(/^[^/]*\//, ''), path.replace(/^\W+/, ''), rest].filter((each) =>
      this.#endings.has(each),
    );
    if (endings.length > 0) return endings.map((ending) => `~${ending}`);
    return this.#isAlias(path) && !/\.\w+$/.test(path) ? ['*'] : [];
  }

  #isAlias(specifier: string): boolean {
    const configs = ['tsconfig.json', 'jsconfig.json'].flatMap((name) => this.#files.named(name));
    return specifier.startsWith('#') || configs.some((path) => this.#files.text(path).includes(`"${specifier}":`));
  }
}

function endingsOf(path: string): string[] {
  return spellingsOf(path).flatMap((spelling) => spelling.split('/').map((_, at, parts) => parts.slice(at).join('/')));
}
