import type { LineOverview, LineState } from './coverage.ts';
import type { Wiki } from './health.ts';
import type { Finding } from './lint.ts';
import { fullName } from './map/store.ts';
import { counted } from './names.ts';
import type { Placement } from './place-spec.ts';
import { describeUnreadable, MAP_FILE } from './read.ts';
import type { Rule } from './rules.ts';

export function countLines(lines: LineOverview[]): Record<LineState, number> {
  const counts = { covered: 0, broken: 0, pending: 0, open: 0 };
  for (const { state } of lines) counts[state]++;
  return counts;
}

export function describeCoverage(lines: LineOverview[]): string {
  const { covered, broken, pending } = countLines(lines);
  const parts = [`${covered} of ${counted(lines.length, 'line')} covered`];
  if (broken > 0) parts.push(`${broken} broken`);
  if (pending > 0) parts.push(counted(pending, 'pending guard'));
  return parts.join(', ');
}

export function describeLine(line: LineOverview): string[] {
  const specs = [
    ...line.specs.map(({ slug, state }) => `${slug} (${state === 'unrun' ? 'not run here' : state})`),
    ...line.missingSpecs.map((name) => `${name} (deleted)`),
  ];
  return [
    [`[${line.state}] ${fullName(line)}`, line.route, specs.join(', ')].filter(Boolean).join(' — '),
    ...line.criteria.map(({ text, asserted }, at) => `  criterion ${at + 1}${asserted ? ' (asserted)' : ''}: ${text}`),
  ];
}

export function describePlacement({ line, isNew, notes }: Placement): string {
  if (!line) return notes.join('\n');
  const missing = line.criteria.flatMap(({ text, asserted }, at) => (asserted ? [] : `  criterion ${at + 1}: ${text}`));
  const where = `Map: ${isNew ? 'the new line ' : ''}"${fullName(line)}"`;
  const outcome =
    line.state === 'covered'
      ? [`${where} is covered.`]
      : missing.length === 0
        ? [`${where} is NOT covered until its specs pass in verify_specs.`]
        : [
            `${where} is NOT covered. No expect step proves:`,
            ...missing,
            'Add expect steps with those criterion numbers and save with replace: true, or save another spec on this line.',
          ];
  return [...outcome, ...notes].join('\n');
}

export function describeRule({ title, type, line, body }: Rule): string {
  const text =
    body === '' || body === title ? title : body.startsWith(title.replace(/…$/, '')) ? body : `${title}: ${body}`;
  return `- (${type}${line ? `, ${line}` : ''}) ${text.replaceAll('\n', '\n  ')}`;
}

export function describeFindings({ findings, unreadable }: Wiki): string {
  const count = (severity: Finding['severity']) => findings.filter((each) => each.severity === severity).length;
  const counts: [number, string][] = [
    [count('error') + unreadable.length, 'error'],
    [count('warn'), 'warning'],
    [count('info'), 'note'],
  ];
  const found = counts.flatMap(([number, noun]) => (number > 0 ? counted(number, noun) : []));
  return found.join(', ') || 'No findings';
}

export function describeHealth(wiki: Wiki): string {
  return `${describeFindings(wiki)}. ${wiki.hasMap ? describeCoverage(wiki.lines) : `There is no ${MAP_FILE} yet`}.`;
}

/** What could not be read, then the findings, each in the same shape. */
export function problemsOf({ findings, unreadable }: Wiki) {
  return [
    ...unreadable.map((each) => ({
      severity: 'error' as const,
      kind: 'unreadable',
      text: describeUnreadable(each),
      fix: '',
    })),
    ...findings.map(({ severity, kind, row, message, fix }) => ({
      severity,
      kind,
      text: row ? `${MAP_FILE}:${row}: ${message}` : message,
      fix,
    })),
  ];
}

/** As many whole entries as fit in `budget` characters, and then how many did not. */
export function withinBudget(entries: string[], budget: number, advice: string): string[] {
  let room = budget;
  const cut = entries.findIndex((entry, index) => {
    room -= entry.length + 1;
    return room < 0 && index > 0;
  });
  return cut < 0 ? entries : [...entries.slice(0, cut), `… and ${entries.length - cut} more. ${advice}`];
}
