import { ask } from '../../cloud/client.ts';
import { describeContext, readCloud } from '../../cloud/context.ts';
import { HoverError } from '../../project/errors.ts';
import { counted } from '../../wiki/names.ts';
import type { CloudFlags } from '../cloud.ts';
import { printJson } from '../spec-command.ts';
import { mustConnect, NOT_CONNECTED, projectOf, TIMEOUT_MS } from './project.ts';

const ALL = Number.POSITIVE_INFINITY;

export async function status(flags: CloudFlags): Promise<void> {
  try {
    const context = await readCloud(projectOf(flags).root, TIMEOUT_MS);
    if (!context) throw new HoverError(NOT_CONNECTED);
    const { connection, ...known } = context;
    const source = connection.variable ?? '~/.hover/credentials.json';
    if (flags.json) printJson({ version: 1, connected: true, url: connection.url, source, ...known });
    else
      console.log(
        [...describeContext(context, { drifted: ALL, failed: ALL }), `The token is from ${source}.`].join('\n'),
      );
  } catch (error) {
    if (flags.json && error instanceof HoverError) printJson({ version: 1, connected: false, error: error.message });
    throw error;
  }
}

export async function dismiss(slug: string, flags: CloudFlags & { branch?: string; environment?: string }) {
  const body = JSON.stringify({ slug, branch: flags.branch, environment: flags.environment });
  const options = { body, timeoutMs: TIMEOUT_MS };
  const { dismissed } = await ask<{ dismissed: number }>(
    mustConnect(projectOf(flags)),
    '/heal-requests/dismiss',
    options,
  );
  if (!dismissed) throw new HoverError(`"${slug}" has no open entry there. \`hover cloud status\` lists the queue.`);
  console.log(`Dismissed ${counted(dismissed, 'entry', 'entries')} of ${slug}.`);
}
