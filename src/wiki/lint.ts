import type { LineOverview } from './coverage.ts';
import { keyOf } from './names.ts';
import type { SpecOverview } from './specs.ts';

export interface Finding {
  kind:
    | 'deleted-spec'
    | 'lost-criterion'
    | 'skipped-spec'
    | 'regressed-coverage'
    | 'unproven-spec'
    | 'duplicate-line'
    | 'orphan-spec'
    | 'unbound-guard'
    | 'no-spec'
    | 'unknown-line';
  severity: 'error' | 'warn' | 'info';
  message: string;
  /** The name of the map's line. */
  line?: string;
  /** Its line number in the map's file. */
  row?: number;
  /** The spec's file name. */
  spec?: string;
  fix: string;
}

const SEVERITIES = ['error', 'warn', 'info'];

export const healCommand = (slug: string) => `/mcp__hover__heal ${slug}`;
export const buildCommand = (line: string) => `/mcp__hover__build ${line}`;

const fileName = ({ file }: SpecOverview) => file.slice(file.lastIndexOf('/') + 1);

/** Worst first. */
export function lint(lines: LineOverview[], specs: SpecOverview[]): Finding[] {
  const findings: Finding[] = [];
  const mapped = new Set(lines.flatMap((line) => line.specs));
  const rows = new Map<string, number>();
  for (const line of lines) {
    const key = `${line.area}\n${keyOf(line.name)}`;
    const twin = rows.get(key);
    if (twin === undefined) rows.set(key, line.row);
    const isSound = line.ticked
      ? line.state === 'covered' && line.specs.length > 0 && !line.unbound
      : line.specs.length + line.missingSpecs.length === 0;
    if (isSound && !twin) continue;
    for (const finding of findingsOn(line, twin)) findings.push({ ...finding, line: line.name, row: line.row });
  }
  for (const spec of specs.filter((each) => !mapped.has(each))) {
    // These test an API or a control, not one of the business's flows.
    if (/\.(?:api-test|security)\.spec\.tsx?$/.test(spec.file)) continue;
    if (spec.state === 'skipped') findings.push(skipped(spec));
    findings.push({
      kind: 'orphan-spec',
      severity: 'info',
      spec: fileName(spec),
      message: `${fileName(spec)} is on no line of the map.`,
      fix: `Add "- [x] Its name — ${fileName(spec)}" under an area.`,
    });
  }
  return findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

function* findingsOn(line: LineOverview, twin: number | undefined): Generator<Finding> {
  const name = `"${line.name}"`;
  for (const spec of line.missingSpecs)
    yield {
      kind: 'deleted-spec',
      severity: 'error',
      spec,
      message: `${name} points at ${spec}, which does not exist.`,
      fix: 'Put it back in the specs folder, record the flow again, or take the spec and the tick off the line.',
    };
  for (const spec of line.specs) {
    if (spec.state === 'skipped') yield skipped(spec, name);
    else if (spec.state === 'unproven')
      yield {
        kind: 'unproven-spec',
        severity: line.ticked ? 'warn' : 'info',
        spec: fileName(spec),
        message: `${name} is not covered: ${fileName(spec)} has never passed.`,
        fix: `Run \`hover verify ${spec.slug}\`.`,
      };
    else if (line.ticked && ['red', 'drifted', 'flaky'].includes(spec.state)) yield regressed(spec, name);
  }
  // A deleted or skipped spec has lost all of its criteria, which is said once.
  const isExplained = line.missingSpecs.length > 0 || line.specs.some(({ state }) => state === 'skipped');
  if (line.ticked && !isExplained) yield* findingsOnTick(line, name);
  if (twin)
    yield {
      kind: 'duplicate-line',
      severity: 'warn',
      message: `${name} is in its area twice, on lines ${twin} and ${line.row}.`,
      fix: 'Merge the two, or rename one.',
    };
}

function* findingsOnTick(line: LineOverview, name: string): Generator<Finding> {
  const files = line.specs.map(fileName);
  if (line.unbound) {
    const message = `${name} has criteria, but ${files.join(', ')} does not say which assertions prove them.`;
    yield { kind: 'unbound-guard', severity: 'info', spec: files[0], message, fix: buildCommand(line.name) };
  } else if (line.criteria.length === 0 && files.length === 0) {
    const message = `${name} is ticked, but names no spec.`;
    yield { kind: 'no-spec', severity: 'info', message, fix: 'Record the flow and save it with this line.' };
  } else {
    for (const [index, { text, asserted }] of line.criteria.entries())
      if (!asserted)
        yield {
          kind: 'lost-criterion',
          severity: 'error',
          spec: files[0],
          message: `${name} is ticked, but criterion ${index + 1} ("${text}") has no assertion in ${files.join(', ') || 'any spec'}.`,
          fix: `Restore the assertion in a step titled "Criterion ${index + 1}: " and those words, or run ${buildCommand(line.name)}`,
        };
  }
}

function skipped(spec: SpecOverview, line?: string): Finding {
  return {
    kind: 'skipped-spec',
    severity: 'warn',
    spec: fileName(spec),
    message: `${fileName(spec)} is skipped${line ? `, so ${line} is not covered` : ''}. ${spec.reason ?? ''}`.trim(),
    fix: `Make it run again, then \`hover verify ${spec.slug}\`.`,
  };
}

function regressed(spec: SpecOverview, line: string): Finding {
  const { state, slug, lastRun, reason = '' } = spec;
  const how = state === 'drifted' ? 'drifted' : state === 'flaky' ? 'was flaky' : 'failed';
  return {
    kind: 'regressed-coverage',
    severity: 'warn',
    spec: fileName(spec),
    message: `${line} is ticked, but ${fileName(spec)} ${how} when it last ran. ${reason}`.trim(),
    fix:
      lastRun?.verdict === 'bug'
        ? `Fix the app, then \`hover verify ${slug}\`.`
        : state === 'flaky'
          ? `Find what varies, with \`hover verify ${slug} --repeat-each 5\`.`
          : healCommand(slug),
  };
}
