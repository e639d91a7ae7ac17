import { HoverError } from '../project/errors.ts';
import {
  ensureHoverFolder,
  hoverPath,
  isRecord,
  readJson,
  withProjectLock,
  writeFileSafely,
} from '../project/files.ts';
import { isInside, portablePath } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import type { Control } from './controls.ts';

/** What we know about a spec beyond its text. Fields that this version does not know are kept. */
export interface Sidecar {
  version: 1;
  name: string;
  /** False until the spec has passed under Playwright. */
  proven: boolean;
  /** The account that the flow starts signed in as. */
  as?: string;
  /** The account whose sign-in this flow is. */
  signsIn?: string;
  /** Where the app was when the flow was recorded. */
  origin?: string;
  /** The errors of the app that the flow was saved in spite of. */
  knownErrors?: string[];
  /** In the order in which the spec comes to them. */
  controls?: Control[];
  [later: string]: unknown;
}

export async function readSidecar(project: Project, slug: string): Promise<Sidecar | undefined> {
  const path = sidecarPath(project, slug);
  const sidecar = await readJson(project, path);
  if (sidecar === undefined) return undefined;
  const fault = faultIn(sidecar);
  if (fault) throw new HoverError(`${portablePath(project.root, path)} ${fault}`);
  return sidecar as Sidecar;
}

export async function writeSidecar(project: Project, slug: string, sidecar: Sidecar): Promise<void> {
  await ensureHoverFolder(project);
  await writeFileSafely(sidecarPath(project, slug), printSidecar(sidecar));
}

/** Each control takes a line, and so does each of its rivals: small, and a repair changes only its own lines. */
function printSidecar({ controls = [], ...rest }: Sidecar): string {
  const head = JSON.stringify(rest, null, 2);
  if (controls.length === 0) return `${head}\n`;
  const list = (lines: string[], indent: string) =>
    lines.length === 0 ? '[]' : `[\n${lines.map((line) => `${indent}  ${line}`).join(',\n')}\n${indent}]`;
  const lines = controls.map(({ rivals, ...control }) => {
    const printed = rivals.map((rival) => JSON.stringify(rival));
    return `${JSON.stringify(control).slice(0, -1)},"rivals":${list(printed, '    ')}}`;
  });
  return `${head.slice(0, -2)},\n  "controls": ${list(lines, '  ')}\n}\n`;
}

/** Notes that these specs have now passed. Takes the project lock. */
export function promote(project: Project, slugs: string[]): Promise<void> {
  return withProjectLock(project, async () => {
    for (const slug of slugs) {
      const sidecar = await readSidecar(project, slug);
      if (sidecar) await writeSidecar(project, slug, { ...sidecar, proven: true });
    }
  });
}

function sidecarPath(project: Project, slug: string): string {
  const path = hoverPath(project, 'specs', `${slug}.json`);
  if (!isInside(hoverPath(project, 'specs'), path)) throw new HoverError(`"${slug}" is not the name of a spec.`);
  return path;
}

function faultIn(sidecar: unknown): string | undefined {
  const advice = 'Restore the file from version control, or delete it: the spec runs without it.';
  if (!isRecord(sidecar)) return `is not a JSON object. ${advice}`;
  if (typeof sidecar.version === 'number' && sidecar.version > 1) {
    return `has format version ${sidecar.version}, which a newer Hoverweave wrote. Update Hoverweave.`;
  }
  const valid = {
    version: sidecar.version === 1,
    name: typeof sidecar.name === 'string',
    proven: typeof sidecar.proven === 'boolean',
    knownErrors: isListOf(sidecar.knownErrors, isText),
    controls: isListOf(sidecar.controls, isControl),
    ...Object.fromEntries(['as', 'signsIn', 'origin'].map((key) => [key, typeof (sidecar[key] ?? '') === 'string'])),
  };
  const wrong = Object.entries(valid).find(([, isValid]) => !isValid);
  return wrong && `has no valid "${wrong[0]}". ${advice}`;
}

const isText = (value: unknown) => typeof value === 'string';

function isListOf(list: unknown, fits: (item: unknown) => boolean): boolean {
  return list === undefined || (Array.isArray(list) && list.every(fits));
}

function isSketch(sketch: unknown): sketch is Record<string, unknown> {
  if (!isRecord(sketch) || !isRecord(sketch.marks ?? {})) return false;
  const texts = [sketch.kind, sketch.tag, sketch.name, sketch.detail ?? '', ...Object.values(sketch.marks ?? {})];
  return texts.every(isText) && isListOf(sketch.classes, isText) && isListOf(sketch.aliases, isText);
}

function isControl(control: unknown): boolean {
  return (
    isSketch(control) && isText(control.locator) && Array.isArray(control.rivals) && control.rivals.every(isSketch)
  );
}
