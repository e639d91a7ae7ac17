import type { Page } from 'playwright-core';
import { z } from 'zod';
import { parseAddress } from '../browser/steps/values.ts';
import { prepareToWrite } from '../project/files.ts';
import type { Project } from '../project/project.ts';
import { resolveTarget } from '../project/target.ts';
import { reportPage } from './report.ts';
import { type Call, defineTool, sessionInput, sessionManual } from './tool.ts';

export const browserNavigate = defineTool({
  name: 'browser_navigate',
  description:
    'Open a URL or path; returns the page. fresh: start a new recording in a clean context. as: the same, signed in as that saved account.',
  manual: {
    summary: 'Opens a URL or a path of the app, records that as a step, and replies with the page.',
    arguments: {
      url: 'A path, or an `http` or `https` URL.',
      fresh: 'Starts a new recording in a clean context. The first call of a session always does.',
      as: 'Starts a new recording, signed in as an account whose sign-in was saved with `signsIn`.',
      ...sessionManual,
    },
  },
  input: {
    url: z.string().min(1).max(20_000),
    fresh: z.boolean().optional(),
    as: z.string().min(1).optional(),
    ...sessionInput,
  },
  async run({ url, fresh, as }, call) {
    const { session, reply } = call;
    await prepare(call, url, fresh || as !== undefined, as);
    await call.perform({ do: 'goto', value: url });
    reportPage(session, reply, session.actions.slice(-1), { whole: true });
  },
});

async function prepare(
  { project, session, host }: Call,
  url: string,
  fresh: boolean,
  as: string | undefined,
): Promise<void> {
  const recording = session.flow;
  if (recording && recording.steps.length > 0 && !fresh) {
    if (!session.hasPage || recording !== session.recording)
      await session.resume(project, recording, signInFor(project, recording.as));
    return;
  }
  // Starting the browser and reading the Playwright config each take a moment, and neither needs the other.
  host.start(project).catch(() => {});
  // A password that is typed has to be stored first.
  prepareToWrite();
  const account = as ?? (fresh ? undefined : recording?.as);
  const signIn = signInFor(project, account);
  await session.begin(
    project,
    await baseFor(project, url, recording?.run.baseURL),
    account !== undefined && signIn ? { label: account, signIn } : undefined,
  );
}

/** Where nothing says where the app is, the address that the agent opens does. */
async function baseFor(project: Project, url: string, lastBase: string | undefined): Promise<string> {
  const target = await resolveTarget(project);
  if (project.appOrigin) return new URL(target.url).origin === project.appOrigin ? target.url : project.appOrigin;
  const base = target.source === 'default' ? (lastBase ?? target.url) : target.url;
  const { origin } = parseAddress(url, base);
  return target.source === 'default' ? origin : base;
}

function signInFor(project: Project, account: string | undefined) {
  if (account === undefined) return undefined;
  return async (page: Page) => (await import('../spec/sign-in.ts')).signInAs(project, account, page);
}
