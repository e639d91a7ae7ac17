import { connect } from 'node:net';
import { acquireLock } from '../../project/files.ts';
import type { PlaywrightSettings } from '../../project/playwright-config.ts';
import type { Project } from '../../project/project.ts';
import { isLocal, mayReplay } from '../../project/target.ts';

const portOf = (url: URL) => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

/** Why an agent may not run specs against this target, if it may not. A reset URL counts as a target too. */
export async function refusalToReplay(project: Project, target: string): Promise<string | undefined> {
  const { reset = '' } = project.config;
  for (const url of /^https?:\/\//i.test(reset) && URL.canParse(reset) ? [target, reset] : [target]) {
    if (await mayReplay(project, url)) continue;
    return (
      `${new URL(url).origin} is not this machine, and a replay repeats side effects. A person can run \`hover verify\`, ` +
      'or set "allowReplay": true on that environment in .hover/environments.json.'
    );
  }
  return undefined;
}

/** Whether the config's web servers are what serves the target, rather than some other copy of the app. */
export function webServersServe({ hasWebServer, baseURL, webServerUrls }: PlaywrightSettings, target: string): boolean {
  if (!hasWebServer) return false;
  const wanted = new URL(target);
  const served = [baseURL ?? [], webServerUrls]
    .flat()
    .filter((url) => URL.canParse(url))
    .map((url) => new URL(url));
  if (served.some(({ origin }) => origin === wanted.origin)) return true;
  return isLocal(target) && (served.length === 0 || served.some((url) => portOf(url) === portOf(wanted)));
}

/** Only this machine is asked: a proxy may stand between us and any other, and the browser fails quickly there. */
export async function isDown(target: string): Promise<boolean> {
  if (!isLocal(target)) return false;
  const url = new URL(target);
  const hosts = url.hostname.endsWith('localhost') ? ['127.0.0.1', '::1'] : [url.hostname.replace(/[[\]]/g, '')];
  return !(await Promise.all(hosts.map((host) => accepts(host, portOf(url))))).includes(true);
}

function accepts(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host, port, timeout: 2000 });
    const answer = (accepted: boolean) => () => {
      socket.destroy();
      resolve(accepted);
    };
    // A server too busy to answer is still there.
    socket.on('connect', answer(true)).on('timeout', answer(true)).on('error', answer(false));
  });
}

/** A run that starts the web servers also stops them, so a second run waits its turn. Running ones are shared. */
export async function withWebServers<T>(
  project: Project,
  urls: string[],
  signal: AbortSignal | undefined,
  run: () => Promise<T>,
): Promise<T> {
  const release = await acquireLock(project, 'web-server', signal);
  try {
    if (!(await Promise.all(urls.map(isDown))).includes(true)) await release();
    return await run();
  } finally {
    await release();
  }
}
