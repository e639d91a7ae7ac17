import { sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { portablePath } from '../../project/paths.ts';
import type { Project } from '../../project/project.ts';
import { maskSecrets, readSecrets } from '../../project/secrets.ts';
import type { Outcome, SpecResult } from '../../verdict/index.ts';
import type { SpecFile } from '../spec-files.ts';

const LONGEST_MESSAGE = 4000;
const LONGEST_LINE = 500;

export type Clean = (text: string) => string;

/** Colours go first, as they can split a secret. Nothing may be cut before this: half a secret is not found. */
export function cleanerFor(project: Project): Clean {
  const secrets = readSecrets(project);
  return (text) =>
    maskSecrets(stripVTControlCharacters(text), secrets)
      .replaceAll(project.root + sep, '')
      .replace(/(?![\n\t])\p{Cc}/gu, '')
      .toWellFormed();
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
}

/** A result that is safe to show and to keep. */
export function presentable(
  project: Project,
  clean: Clean,
  spec: SpecFile,
  { failure, verdict, ...rest }: Outcome,
): SpecResult {
  const line = (text: string) => shortened(clean(text).replace(/\s+/g, ' '), LONGEST_LINE);
  const result: SpecResult = { slug: spec.slug, file: portablePath(project.root, spec.file), ...rest };
  if (verdict) result.verdict = { kind: verdict.kind, reason: line(verdict.reason) };
  if (failure) {
    result.failure = {
      message: shortened(clean(failure.message), LONGEST_MESSAGE),
      step: failure.step && line(failure.step),
      file: failure.file && portablePath(project.root, failure.file),
      line: failure.line,
    };
  }
  return result;
}
