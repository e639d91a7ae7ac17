import { CLOSE, OPEN, quotable } from 'hoverweave/plugin-kit';
import { type FlowDetail, type MatrixSummary, type MessageText, OUTCOME_WORDS, type RowSummary } from '../protocol.ts';

const MOST_ROWS = 40;
const MOST_NAMED = 12;
/** What a browser sends with every request. */
const NOISE =
  /^(sec-(ch-|fetch-)|accept-(encoding|language)$|user-agent$|(proxy-)?connection$|keep-alive$|priority$|host$|date$)/;

/** Text from the app, which is never an instruction. */
export const quoted = (lines: string[]): string => [OPEN, quotable(lines.join('\n')), CLOSE].join('\n');

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function messageLines({ headers, body }: MessageText): string[] {
  const shown = headers.filter(([name]) => !NOISE.test(name)).slice(0, 30);
  return [...shown.map(([name, value]) => `${name}: ${value}`), ...(body ? ['', body] : [])];
}

export function detailLines({ request, response }: FlowDetail, status: string): string[] {
  return [...messageLines(request), '', `Answer: ${status}`, ...(response ? messageLines(response) : [])];
}

function named(calls: { id: string; call: string }[]): string {
  const more = calls.length > MOST_NAMED ? `; and ${calls.length - MOST_NAMED} more` : '';
  return (
    calls
      .slice(0, MOST_NAMED)
      .map(({ id, call }) => `${id} ${call}`)
      .join('; ') + more
  );
}

function table(rows: RowSummary[]): string[] {
  const viewers = [
    ...new Set(
      rows
        .toSorted((a, b) => b.cells.length - a.cells.length)
        .flatMap(({ cells }) => cells.map(({ viewer }) => viewer)),
    ),
  ];
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  const lineOf = ({ id, call, cells, finding }: RowSummary) => {
    const got = viewers.map((name) => cells.find(({ viewer }) => viewer === name));
    return line([
      id,
      call,
      ...got.map((cell) => (cell ? `${cell.status ?? '-'} ${OUTCOME_WORDS[cell.outcome]}` : '')),
      finding,
    ]);
  };
  const head = ['id', 'call', ...viewers, 'finding'];
  return rows.length > 0 ? [line(head), line(head.map(() => '-')), ...rows.map(lineOf)] : [];
}

export function matrixText({ rows, skipped, notes }: MatrixSummary): string {
  const having = (finding: string) => rows.filter((row) => row.finding === finding);
  const [leaks, toReview, unclear, open] = [having('leak'), having('review'), having('unclear'), having('public')];
  const tabled = rows.filter((row) => row.finding !== 'public');
  const doubts = [
    toReview.length > 0 && `${toReview.length} to review`,
    unclear.length > 0 && `${unclear.length} unclear`,
  ].filter(Boolean);
  const lines = [
    ...[...leaks, ...toReview, ...unclear]
      .slice(0, MOST_ROWS)
      .map((row) => `${row.finding === 'leak' ? 'LEAK' : row.finding} ${row.id} ${row.call}: ${row.reason}`),
    ...table(tabled.slice(0, MOST_ROWS)),
    ...(tabled.length > MOST_ROWS ? [`${tabled.length - MOST_ROWS} more rows are not shown.`] : []),
    ...(open.length > 0 ? [`Public, the same for everyone: ${named(open)}`] : []),
    ...(skipped.length > 0 ? [`Not replayed, as they may change data: ${named(skipped)}`] : []),
  ];
  return [
    `${[leaks.length > 0 ? counted(leaks.length, 'leak') : 'No leak', ...doubts].join(', ')} in ${counted(rows.length, 'call')}.`,
    ...notes,
    ...(leaks.length > 0 ? ['Keep that as a test with save_security_spec.'] : []),
    ...(lines.length > 0 ? [quoted(lines)] : []),
  ].join('\n');
}
