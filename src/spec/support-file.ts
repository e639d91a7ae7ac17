import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { HoverError } from '../project/errors.ts';
import { withProjectLock, writeFileSafely } from '../project/files.ts';
import { portablePath } from '../project/paths.ts';
import { readPlaywrightSettings } from '../project/playwright-config.ts';
import type { Project } from '../project/project.ts';
import { SUPPORT_FILE } from '../project/spec-names.ts';
import { formatCode } from './format.ts';
import { type Declaration, type Outline, outlineOf } from './outline.ts';
import { signInFunctionName, slugOf } from './slug.ts';
import { type Binding, type Edit, importEdits } from './support-imports.ts';
import { type Library, supportLibrary } from './support-library.ts';

export { SUPPORT_FILE, signInFunctionName };

export const SUPPORT_IMPORT = './hover-support.js';

const FORMAT = 1;
const HEADER = `// Helpers for the specs in this folder, written by Hoverweave (support format ${FORMAT}). Commit this file.
// Your edits stay. Hoverweave adds what new specs need, and replaces a sign-in that is recorded again.

`;

export interface SupportRequest {
  /** The helpers that the spec imports. */
  helpers: string[];
  signIn?: { account: string; body: string; helpers: string[] };
}

/** The account that a declaration signs in, if it is a sign-in function. */
export function accountOf({ names: [name = ''], exported, comment }: Declaration): string | undefined {
  if (!exported || !/^signIn[^a-z]/.test(name)) return undefined;
  const label = /Signs in as "(.+)"\./.exec(comment)?.[1];
  if (label && signInFunctionName(label) === name) return label;
  return name
    .slice('signIn'.length)
    .replace(/(?<=.)(?=[A-Z])|_/g, '-')
    .toLowerCase();
}

/** The project's support file, with no `outline` when it does not exist yet. */
export async function readSupport(project: Project): Promise<{ path: string; outline?: Outline }> {
  const path = join((await readPlaywrightSettings(project)).specsDir, SUPPORT_FILE);
  if (!existsSync(path)) return { path };
  const name = portablePath(project.root, path);
  const bytes = await readFile(path);
  const text = bytes.toString();
  if (!isUtf8(bytes)) throw new HoverError(`${name} is not UTF-8 text. Save it again as UTF-8.`);
  if (Number(/\(support format (\d+)\)/.exec(text)?.[1]) > FORMAT) {
    throw new HoverError(`${name} was written by a newer Hoverweave. Update the hoverweave package.`);
  }
  return { path, outline: await outlineOf(name, text) };
}

/** The new text of the project's support file, or undefined when nothing is asked of it. Writes nothing. */
export async function buildSupport(project: Project, request: SupportRequest): Promise<string | undefined> {
  if (request.helpers.length === 0 && !request.signIn) return undefined;
  const { path, outline } = await readSupport(project);
  return extended(project, path, outline ?? (await outlineOf(SUPPORT_FILE, HEADER)), request);
}

/** Brings the settings in the support file into line with the config. Takes the project lock if they differ. */
export async function refreshSupport(project: Project): Promise<void> {
  const change = async () => {
    const { path, outline } = await readSupport(project);
    const text = outline && (await extended(project, path, outline, { helpers: [] }));
    return text === undefined || text === outline?.text ? undefined : { path, text };
  };
  if (!(await change())) return;
  await withProjectLock(project, async () => {
    const latest = await change();
    if (latest) await writeFileSafely(latest.path, latest.text);
  });
}

async function extended(project: Project, path: string, file: Outline, request: SupportRequest): Promise<string> {
  const settings = new Map([
    ['pathToRoot', portablePath(dirname(path), project.root) || '.'],
    ['resetSetting', project.config.reset ?? ''],
  ]);
  const signIn = request.signIn && (await signInDeclaration(request.signIn));
  const replaced = file.declarations.find(({ names }) => names.some((name) => signIn?.names.includes(name)));
  const kept = file.declarations.filter((declaration) => declaration !== replaced);
  const helpers = [...request.helpers, ...(request.signIn?.helpers ?? [])].filter((name) => name !== signIn?.names[0]);
  const missing = missingFrom(file, await supportLibrary(), helpers, signIn?.uses ?? []);

  const edits = kept.flatMap((declaration): Edit[] => {
    const code = withSetting(declaration, settings);
    return code === declaration.text ? [] : [{ start: declaration.start, end: declaration.end, code }];
  });
  const added = missing.declarations.map((declaration) => declaration.comment + withSetting(declaration, settings));
  if (signIn && replaced) edits.push({ start: replaced.start, end: replaced.end, code: signIn.text });
  else if (signIn) added.push(signIn.comment + signIn.text);

  const inUse = [...kept, ...missing.declarations, ...(signIn ? [signIn] : [])];
  const unused = [...(replaced?.uses ?? [])].filter((name) => !inUse.some(({ uses }) => uses.has(name)));
  edits.push(...importEdits(file, missing.bindings, new Set(unused)));
  if (added.length > 0) {
    const end = file.text.length;
    const before = file.text.endsWith('\n') ? '\n' : '\n\n';
    edits.push({ start: end, end, code: added.join('\n\n'), before, after: '\n' });
  }
  return applied(file.text, edits, (code) => formatCode(project, path, code));
}

async function signInDeclaration({ account, body }: NonNullable<SupportRequest['signIn']>): Promise<Declaration> {
  const name = signInFunctionName(account);
  const label = /^[\p{L}\p{N} @._+-]+$/u.test(account) ? account : slugOf(account);
  const code = `/** Signs in as "${label}". */\nexport async function ${name}(page: Page) {\n${body}\n}`;
  const [declaration, ...others] = (await outlineOf(name, code)).declarations;
  if (!declaration || others.length > 0) throw new Error(`The body of ${name} is not one function body.`);
  return declaration;
}

/** What the file lacks of the helpers, of the names `mentioned`, and of all that they use; dependencies first. */
function missingFrom(file: Outline, library: Library, helpers: string[], mentioned: Iterable<string>) {
  const present = new Map(file.declarations.flatMap((each) => each.names.map((name) => [name, each] as const)));
  const seen = new Set(file.imports.flatMap(({ node }) => node.specifiers.map(({ local }) => local.name)));
  const declarations: Declaration[] = [];
  const bindings: Binding[] = [];
  function need(name: string) {
    if (seen.has(name)) return;
    seen.add(name);
    const [theirs, ours, binding] = [present.get(name), library.declarations.get(name), library.bindings.get(name)];
    for (const used of ours?.uses ?? []) if (!theirs || theirs.uses.has(used)) need(used);
    if (ours && !theirs) declarations.push(ours);
    if (binding && !theirs) bindings.push(binding);
  }
  for (const name of helpers) {
    if (!present.has(name) && !library.declarations.has(name) && !library.bindings.has(name)) {
      throw new HoverError(`${SUPPORT_FILE} has no ${name}. If that is a sign-in, record it and save with signsIn.`);
    }
    need(name);
  }
  for (const name of mentioned) need(name);
  return { declarations, bindings };
}

/** A setting that someone has turned into an expression is theirs from then on. */
function withSetting({ names: [name = ''], initializer, text, start }: Declaration, settings: Map<string, string>) {
  const value = settings.get(name);
  if (value === undefined || initializer?.type !== 'Literal' || initializer.value === value) return text;
  return text.slice(0, initializer.start - start) + JSON.stringify(value) + text.slice(initializer.end - start);
}

/** Formats only the new code, so that the rest stays as people wrote it. */
async function applied(text: string, edits: Edit[], format: (code: string) => Promise<string>): Promise<string> {
  const ordered = edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const pieces = ordered.map(async ({ start, code, before = '', after = '' }, index) => {
    const formatted = before + (await format(code)).trimEnd() + after;
    return text.slice(ordered[index - 1]?.end ?? 0, start) + formatted.replace(/\r?\n/g, newline);
  });
  return (await Promise.all(pieces)).join('') + text.slice(ordered.at(-1)?.end ?? 0);
}
