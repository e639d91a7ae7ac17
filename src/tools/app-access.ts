import { readPlaywrightSettings } from '../project/playwright-config.ts';
import { mayReplay, resolveTarget } from '../project/target.ts';
import type { WrittenSpec } from '../spec/save.ts';
import type { Pipeline } from './pipeline.ts';

/** What a mode plugin may know of the app and its accounts. */
export function appAccess(pipeline: Pipeline) {
  const app = async () => {
    const [project, { listAccounts }] = await Promise.all([pipeline.project(), import('../spec/sign-in.ts')]);
    const target = await resolveTarget(project);
    const driven = target.source === 'default' ? pipeline.session.flow?.run.baseURL : undefined;
    const url = project.appOrigin ?? driven ?? target.url;
    const { origins = [] } = project.config;
    const replayable: string[] = [];
    for (const each of [url, ...origins]) if (await mayReplay(project, each)) replayable.push(new URL(each).origin);
    return {
      url,
      origins,
      replayable,
      ignoreHTTPSErrors: (await readPlaywrightSettings(project)).context.ignoreHTTPSErrors === true,
      accounts: await listAccounts(project),
    };
  };
  return {
    app,
    mask: (text: string) => pipeline.masked(text),
    saveSpec: async (spec: WrittenSpec) =>
      (await import('../spec/save.ts')).saveWritten(await pipeline.project(), spec),
    async signIn(account: string, { tokenPage }: { tokenPage?: string } = {}) {
      const [project, { url, origins }, { Driver }, { signInAs }, { revealTokens }, { credentialsFor }] =
        await Promise.all([
          pipeline.project(),
          app(),
          import('../browser/driver.ts'),
          import('../spec/sign-in.ts'),
          import('../support/access.ts'),
          import('../support/credentials.ts'),
        ]);
      const driver = await Driver.open(pipeline.host, project, url);
      try {
        await driver.signIn((page) => signInAs(project, account, page));
        const { page } = driver.tabs.current;
        if (tokenPage) await revealTokens(page, tokenPage);
        const headers: Record<string, Record<string, string>> = {};
        for (const each of [url, ...origins].map((address) => new URL(address)))
          headers[each.origin] = await credentialsFor(page, each);
        return { ...(await driver.tabs.context.storageState()), headers };
      } finally {
        await driver.close();
      }
    },
  };
}
