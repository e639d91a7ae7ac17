// Which files may import which. It reads text and errs towards more imports, as one too many only runs more specs.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import type { Files } from './files.ts';

const IMPORTER = /\.([cm]?[jt]sx?|vue|svelte|astro|mdx|marko)$/;
const LOADER = String.raw`\b(?:import|require|ssrLoadModule|jiti)\s*\(\s*(?:\/\*.*?\*\/\s*)?`;
const STATIC = /\b(?:from|import)\s*(['"])([^'"\n]+)\1/g;
const CALLED = new RegExp(String.raw`${LOADER}(['"\`])([^'"\`\n$]*|\$[^'"\`\n{]+)\1\s*[,)]`, 'g');
const ANY_CALL = new RegExp(LOADER, 'g');
const GLOB = /\bimport\.meta\.glob|\brequire\.context/;
const RUNS_FILES = /['"](?:node:)?(?:vm|child_process|worker_threads)['"]|\beval\(|\bnew Function\(/;
const TYPES_ONLY = /\b(?:import|export)\s+type\s+(?:\{[^}]*\}|\*\s+as\s+\w+|\w+)\s*from\s*(['"]).*?\1/g;
const DEPENDENCY = /"([@\w][^"]*)"\s*:\s*"(?:[~^]?\d|catalog:)/g;
const ALIAS = /^([~$#]|@?\/|src\/)/;
const LITERAL = /(['"`])([^'"`\s]{1,200})\1/g;

export interface Import {
  importer: string;
  /** It happens when the importer asks, so a browser that loaded the importer may not have loaded this. */
  isLazy: boolean;
  /** Otherwise it is a guess, and the importer may mean another file. */
  isSure: boolean;
}

type Target = [key: string, isSure: boolean];

const withoutEnding = (path: string) => path.replace(IMPORTER, '');
/** The paths that a specifier can give for a file. */
const spellingsOf = (path: string) => [withoutEnding(path), withoutEnding(path).replace(/(^|\/)index$/, '')];

export class Imports {
  readonly #files: Files;
  /** By what is imported: `=` and a whole path, `~` and the end of one, `/` and a folder, `#` and one name, or `*`. */
  readonly #index = new Map<string, Import[]>();
  /** The folder of each package in the repository. */
  readonly #packages = new Map<string, string>();
  readonly #dependencies = new Set<string>();
  /** How many files end in each way. */
  readonly #endings = new Map<string, number>();

  constructor(files: Files) {
    this.#files = files;
    const paths = [...files.tree.ids.keys()].filter((path) => IMPORTER.test(path) && !/\.d\.[cm]?ts$/.test(path));
    for (const ending of paths.flatMap(endingsOf)) this.#endings.set(ending, (this.#endings.get(ending) ?? 0) + 1);
    for (const path of files.named('package.json')) {
      const name = /"name"\s*:\s*"([^"]+)"/.exec(files.text(path))?.[1];
      if (name) this.#packages.set(name, posix.dirname(path));
      for (const [, dependency = ''] of files.text(path).matchAll(DEPENDENCY)) this.#dependencies.add(dependency);
    }
    for (const path of paths) this.#read(path);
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
    const add = (targets: Target[], isLazy: boolean) => {
      for (const [key, isSure] of targets)
        (this.#index.get(key) ?? this.#index.set(key, []).get(key))?.push({ importer, isLazy, isSure });
    };
    for (const [, , specifier = ''] of text.matchAll(STATIC)) add(this.#targetsOf(specifier, importer), false);
    const calls = [...text.matchAll(CALLED)];
    for (const [call, , specifier = ''] of calls) add(this.#targetsOf(specifier, importer), call.startsWith('import'));
    const computesPaths = calls.length < [...text.matchAll(ANY_CALL)].length || GLOB.test(text);
    if (!computesPaths && !RUNS_FILES.test(text)) return;
    for (const [, , literal = ''] of text.replace(STATIC, '').replace(CALLED, '').matchAll(LITERAL))
      if (computesPaths || IMPORTER.test(literal)) add(piecedTogether(literal, importer), true);
  }

  #targetsOf(specifier: string, importer: string): Target[] {
    const path = withoutEnding(specifier.replace(/\?.*/, '')).replace(/\/$/, '');
    if (/^\.\.?(\/|$)/.test(path)) return [[`=${posix.join(posix.dirname(importer), path).replace(/^\.$/, '')}`, true]];
    if (isBuiltin(path) || /^[\w-]+:/.test(path)) return [];
    const [, head = '', rest = ''] = /^(@[^/]+\/[^/]+|[^/]*)\/?(.*)$/.exec(path) ?? [];
    const workspace = this.#packages.get(head);
    if (workspace) return [[`/${workspace}`, false]];
    if (this.#dependencies.has(head)) return [];
    // An alias stands for some folder, so only the rest of the path is known.
    const endings = [path.replace(/^[^/]*\//, ''), path.replace(/^\W+/, ''), rest].filter((each) =>
      this.#endings.has(each),
    );
    if (endings.length > 0)
      return endings.map((ending) => [`~${ending}`, ALIAS.test(path) && this.#endings.get(ending) === 1]);
    return this.#isAlias(path) && !/\.\w+$/.test(path) ? [['*', false]] : [];
  }

  #isAlias(specifier: string): boolean {
    const configs = ['tsconfig.json', 'jsconfig.json'].flatMap((name) => this.#files.named(name));
    return specifier.startsWith('#') || configs.some((path) => this.#files.text(path).includes(`"${specifier}":`));
  }
}

/** In a file that puts paths together at run time, the last plain name in any string may be a file's or a folder's. */
function piecedTogether(literal: string, importer: string): Target[] {
  const name = literal.split('/').findLast((part) => /^\w[^*${}]*$/.test(part));
  const named: Target[] = name ? [[`#${withoutEnding(name)}`, false]] : [];
  const [, folder] = /^(\.[^*$]*)\/(?:[^/]*[*$].*)?$/.exec(literal) ?? [];
  return folder ? [...named, [`/${posix.join(posix.dirname(importer), folder)}`, name !== undefined]] : named;
}

function endingsOf(path: string): string[] {
  const endings = spellingsOf(path).flatMap((each) => each.split('/').map((_, at, parts) => parts.slice(at).join('/')));
  return [...new Set(endings)].filter(Boolean);
}
