import { describeHealth, problemsOf } from '../../wiki/describe.ts';
import { readWiki } from '../../wiki/health.ts';
import type { WikiFlags } from '../wiki.ts';
import { paint, printJson, projectOf, shown } from './terminal.ts';

const LABELS = { error: ['red', 'error  '], warn: ['yellow', 'warning'], info: ['cyan', 'note   '] } as const;

export async function lint(flags: WikiFlags): Promise<void> {
  const wiki = await readWiki(await projectOf(flags));
  const { healthy, findings, unreadable } = wiki;
  if (!healthy) process.exitCode = 1;
  if (flags.json) return printJson({ healthy, findings, unreadable });
  const entries = problemsOf(wiki).map(({ severity, kind, text, fix }) => {
    const [style, label] = LABELS[severity];
    const advice = fix && `\n         ${shown('dim', `Fix: ${fix}`)}`;
    return `${paint(style, label)}  ${shown(undefined, text)} ${paint('dim', `[${kind}]`)}${advice}\n`;
  });
  console.log([...entries, describeHealth(wiki)].join('\n'));
}
