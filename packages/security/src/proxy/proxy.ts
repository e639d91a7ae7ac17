import type { Server } from 'node:net';
import { getLocal, type Mockttp } from 'mockttp';
import type { Scope } from '../flows/scope.ts';
import type { Flows } from '../flows/store.ts';
import type { Authority } from './authority.ts';
import { capture } from './capture.ts';
import { dropTrafficReports } from './quiet.ts';

export async function startProxy({ key, cert }: Authority, scope: Scope, flows: Flows) {
  const proxy = getLocal({ https: { key, cert }, cors: false, recordTraffic: false, suggestChanges: false });
  bindToLoopback(proxy);
  await proxy.start(0);
  const ignoreHostHttpsErrors = scope.uncheckedHosts;
  // An app that is down should look down, rather than answer 502.
  await proxy.forAnyRequest().thenPassThrough({ ignoreHostHttpsErrors, simulateConnectionErrors: true });
  await proxy.forAnyWebSocket().thenPassThrough({ ignoreHostHttpsErrors });
  await capture(proxy, scope, flows);
  const restoreConsole = dropTrafficReports();
  return { port: proxy.port, stop: () => proxy.stop().finally(restoreConsole) };
}

/** mockttp listens on every interface and takes no host. This uses a private method, so its version is pinned. */
function bindToLoopback(proxy: Mockttp): void {
  const inner = proxy as unknown as { listen(server: Server, port: unknown): Promise<number> };
  const listen = inner.listen.bind(inner);
  inner.listen = (server, port) => {
    const open = server.listen.bind(server);
    server.listen = ((number: number) => open(number, '127.0.0.1')) as Server['listen'];
    return listen(server, port);
  };
}
