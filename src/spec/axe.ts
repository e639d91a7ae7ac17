import { existsSync, readFileSync } from 'node:fs';
import { AXE_PACKAGE } from '../flow/probe.ts';
import { installedFolder } from '../project/paths.ts';
import { nodeArgumentsFor } from '../project/playwright-install.ts';
import type { Project } from '../project/project.ts';

/** Whether one of these specs imports axe, and the project does not have it. Ours then stands in. */
export function lacksAxe({ root }: Project, files: string[]): boolean {
  const isPlugAndPlay = nodeArgumentsFor(root).length > 0;
  if (isPlugAndPlay || installedFolder(root, AXE_PACKAGE)) return false;
  return files.some((file) => existsSync(file) && readFileSync(file, 'utf8').includes(AXE_PACKAGE));
}

/** What to do about it, if the project lacks axe. */
export async function axeAdvice(project: Project, files: string[]): Promise<string[]> {
  if (!lacksAxe(project, files)) return [];
  const { detect, resolveCommand } = await import('package-manager-detector');
  const manager = (await detect({ cwd: project.root }))?.agent ?? 'npm';
  const { command = 'npm', args = [] } = resolveCommand(manager, 'add', ['-D', AXE_PACKAGE]) ?? {};
  return [
    `The project does not have ${AXE_PACKAGE}, so Hoverweave lent its own. Plain \`playwright test\` fails until you run: ${[command, ...args].join(' ')}`,
  ];
}
