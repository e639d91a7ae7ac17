import { basename } from 'node:path';
import { HoverError } from '../../project/errors.ts';
import { resolveTarget } from '../../project/target.ts';
import { countLines, describeCoverage, describeFindings } from '../../wiki/describe.ts';
import { readWiki, type Wiki } from '../../wiki/health.ts';
import { counted } from '../../wiki/names.ts';
import {
  buildCommand,
  healCommand,
  type LineOverview,
  type LineState,
  type SpecOverview,
  type SpecState,
} from '../../wiki/overview.ts';
import type { WikiFlags } from '../wiki.ts';
import { columns, paint, printJson, projectOf, type Style, shown } from './terminal.ts';

const BAR_WIDTH = 24;
/** A longer map no longer fits a glance, so what is fine is only counted. */
const MOST_LISTED = 60;

const MARKS: Record<LineState, [Style, string]> = {
  covered: ['green', '✓'],
  broken: ['red', '✗'],
  pending: ['yellow', '◐'],
  open: ['dim', '○'],
};
const VERDICTS: Record<SpecState, [Style, string]> = {
  passed: ['green', 'passed'],
  red: ['red', 'failed'],
  drifted: ['red', 'drifted'],
  flaky: ['yellow', 'flaky'],
  blocked: ['yellow', 'blocked'],
  skipped: ['yellow', 'skipped'],
  unproven: ['yellow', 'unproven'],
  unrun: ['dim', 'not run here'],
};

export async function status(flags: WikiFlags & { all?: boolean }): Promise<void> {
  const project = await projectOf(flags);
  const [wiki, target] = await Promise.all([
    readWiki(project),
    resolveTarget(project).catch((error: unknown) => (error instanceof HoverError ? error : Promise.reject(error))),
  ]);
  if (flags.json) return printJson({ target: target instanceof Error ? undefined : target, ...asJson(wiki) });

  const where =
    target instanceof Error
      ? shown('red', target.message)
      : shown('dim', [target.environment, target.url].filter(Boolean).join(' · '));
  const heading = `${shown('bold', basename(project.root))}  ${where}`;
  const isBrief = !flags.all && wiki.lines.length + orphansOf(wiki).length > MOST_LISTED;
  const blocks = [[heading, summaryOf(wiki)], ...areasOf(wiki, isBrief), footerOf(wiki, isBrief)];
  console.log(blocks.flatMap((block) => (block.length > 0 ? block.join('\n') : [])).join('\n\n'));
}

function asJson({ lines, specs, relationships, findings, unreadable, healthy }: Wiki) {
  return {
    healthy,
    counts: { lines: lines.length, ...countLines(lines) },
    lines: lines.map(({ unbound, ...line }) => ({ ...line, specs: line.specs.map(({ slug }) => slug) })),
    specs: specs.map(({ slug, file, state, reason, lastRun }) => ({ slug, file, state, reason, at: lastRun?.at })),
    relationships,
    findings,
    unreadable,
  };
}

function summaryOf({ lines, unreadable }: Wiki): string {
  if (lines.length === 0 && unreadable.length > 0) return 'The business map has no lines that can be read.';
  if (lines.length === 0)
    return 'The business map has no lines yet. In your agent, run /mcp__hover__test_app or /mcp__hover__guard.';
  const counts = countLines(lines);
  const states = Object.keys(counts) as LineState[];
  // Even one broken line among hundreds gets a cell, which the largest part gives up.
  const cells = states.map((state) => Math.ceil((counts[state] / lines.length) * BAR_WIDTH));
  const largest = cells.indexOf(Math.max(...cells));
  const over = cells.reduce((sum, count) => sum + count, -BAR_WIDTH);
  const signs = { covered: '█', broken: '▓', pending: '▒', open: '░' };
  const bar = states.map((state, at) =>
    paint(MARKS[state][0], signs[state].repeat((cells[at] ?? 0) - (at === largest ? over : 0))),
  );
  return `${bar.join('')}  ${describeCoverage(lines)}`;
}

function orphansOf({ lines, specs }: Wiki): SpecOverview[] {
  const mapped = new Set(lines.flatMap((line) => line.specs));
  return specs.filter((spec) => !mapped.has(spec));
}

/** A row of the table, or a remark under one. */
type Row = string[] | string;

function areasOf(wiki: Wiki, isBrief: boolean): string[][] {
  const areas = [...new Set(wiki.lines.map(({ area }) => area))].map((area) => {
    const lines = wiki.lines.filter((line) => line.area === area);
    const listed = lines.filter(({ state }) => !isBrief || state === 'broken' || state === 'pending');
    const count = `${countLines(lines).covered}/${lines.length}`;
    return { title: `${shown('bold', area || 'No area')}  ${paint('dim', count)}`, rows: listed.flatMap(rowsOfLine) };
  });
  const orphans = orphansOf(wiki);
  const listed = orphans.filter(({ state }) => !isBrief || (state !== 'passed' && state !== 'unrun'));
  if (orphans.length > 0)
    areas.push({
      title: `${paint('bold', 'On no line')}  ${paint('dim', counted(orphans.length, 'spec'))}`,
      rows: listed.flatMap((spec) => [
        [`${paint('dim', '·')} ${shown(undefined, spec.slug)}`, '', '', verdictOf(spec)],
        ...remarksOn(spec),
      ]),
    });

  const align = columns(areas.flatMap(({ rows }) => rows.filter((row) => typeof row !== 'string')));
  const blocks = areas.map(({ title, rows }) => [
    title,
    ...rows.map((row) => (typeof row === 'string' ? `      ${row}` : `  ${align(row)}`)),
  ]);
  return isBrief ? [blocks.flat()] : blocks;
}

function rowsOfLine(line: LineOverview): Row[] {
  const specs = [
    ...line.specs.map((spec) => [shown(undefined, spec.slug), verdictOf(spec)]),
    ...line.missingSpecs.map((name) => [shown(undefined, name), paint('red', 'deleted')]),
  ];
  const [first = [], ...more] = specs;
  const isUnmet = !line.unbound && line.criteria.some(({ asserted }) => !asserted);
  const criteria = line.criteria.map(({ text, asserted }, at) =>
    asserted
      ? `${paint('green', '✓')} ${shown('dim', `${at + 1}. ${text}`)}`
      : `${line.ticked ? paint('red', '✗') : paint('dim', '○')} ${at + 1}. ${shown(undefined, text)}`,
  );
  return [
    [`${paint(...MARKS[line.state])} ${shown(undefined, line.name)}`, shown('dim', line.route), ...first],
    ...more.map((cells) => ['', '', ...cells]),
    ...line.specs.flatMap(remarksOn),
    ...(isUnmet ? [...criteria, shown('cyan', buildCommand(line.name))] : []),
  ];
}

function verdictOf({ state, lastRun }: SpecOverview): string {
  const when = lastRun && state !== 'skipped' ? ago(Date.parse(lastRun.at)) : '';
  return `${paint(...VERDICTS[state])} ${paint('dim', when)}`.trimEnd();
}

function remarksOn({ state, reason, slug }: SpecOverview): string[] {
  // One cause blocks every spec, so the footer gives it once.
  if (!reason || state === 'passed' || state === 'blocked') return [];
  return [shown('dim', reason), ...(state === 'drifted' ? [shown('cyan', healCommand(slug))] : [])];
}

function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (Number.isNaN(minutes)) return '';
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`;
}

function footerOf(wiki: Wiki, isBrief: boolean): string[] {
  const blocked = wiki.specs.find(({ state }) => state === 'blocked');
  const unrun = wiki.specs.filter(({ state }) => state === 'unrun').length;
  return [
    isBrief && paint('dim', 'Only what needs work is listed. `hover status --all` lists everything.'),
    blocked && shown('yellow', `Blocked: ${blocked.reason}`),
    unrun > 0 && `${counted(unrun, 'spec has', 'specs have')} not run here: \`hover verify\``,
    !wiki.healthy && `${describeFindings(wiki)}: \`hover lint\``,
  ].flatMap((row) => row || []);
}
