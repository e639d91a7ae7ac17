import { counted } from '../wiki/names.ts';
import { describeUnreadable, type Finding, type Overview } from '../wiki/overview.ts';
import { brief, bullets } from './text.ts';

const MOST_LISTED = 6;
/** True of many a sound map, so not worth saying after every turn. */
const UNREMARKABLE: Finding['kind'][] = ['no-spec', 'unbound-guard'];

/** What is wrong in the wiki, for the user, or undefined when nothing is. */
export function describeHealth({ findings, unreadable }: Overview): string | undefined {
  const problems = [
    ...unreadable.map((each) => ({ message: describeUnreadable(each), fix: '' })),
    ...findings.filter(({ kind }) => !UNREMARKABLE.includes(kind)),
  ];
  if (problems.length === 0) return undefined;
  const describe = ({ message, fix }: Pick<Finding, 'message' | 'fix'>) =>
    `${brief(message, 240)} ${brief(fix, 200)}`.trim();
  return [
    `Hoverweave found ${counted(problems.length, 'problem')} in the test wiki:`,
    ...bullets(problems, MOST_LISTED, describe, ' (`hover lint` lists them)'),
  ].join('\n');
}
