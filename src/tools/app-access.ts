import { resolveTarget } from '../project/target.ts';
import type { Pipeline } from './pipeline.ts';

/** What a mode plugin may know of the app and its accounts. */
export function appAccess(pipeline: Pipeline) {
  const app = async () => {
    const [project, { listAccounts }] = await Promise.all([pipeline.project(), import('../spec/sign-in.ts')]);
    const target = await resolveTarget(project);
    const driven = target.source === 'default' ? pipeline.session.flow?.run.baseURL : undefined;
    return {
      url: project.appOrigin ?? driven ?? target.url,
      origins: project.config.origins ?? [],
      accounts: await listAccounts(project),
    };
  };
  return {
    app,
    mask: (text: string) => pipeline.masked(text),
    async signIn(account: string) {
      const [project, { url }, { Driver }, { signInAs }] = await Promise.all([
        pipeline.project(),
        app(),
        import('../browser/driver.ts'),
        import('../spec/sign-in.ts'),
      ]);
      const driver = await Driver.open(pipeline.host, project, url);
      try {
        await driver.signIn((page) => signInAs(project, account, page));
        return await driver.tabs.context.storageState();
      } finally {
        await driver.close();
      }
    },
  };
}
