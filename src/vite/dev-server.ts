import type { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join, sep } from 'node:path';
import { z } from 'zod';
import { HoverError, messageOf } from '../project/errors.ts';
import { CONFIG_FILES } from '../project/root.ts';
import type { PluginEntry } from '../sdk/config.ts';
import { Service } from '../service/service.ts';
import { within } from '../support/activity.ts';
import type { HoverOptions } from './plugin.ts';

/** What we use of Vite's server. It is spelled out, so that our types need no version of Vite. */
export interface DevServer {
  config: {
    root: string;
    configFileDependencies: string[];
    logger: Record<'error' | 'warn', (message: string) => void>;
  };
  middlewares: { use(handle: (request: IncomingMessage, response: ServerResponse, next: () => void) => void): unknown };
  httpServer: EventEmitter | null;
  watcher: { add(files: string[]): unknown };
  resolvedUrls: { local: string[] } | null;
  listen(...args: never[]): Promise<unknown>;
  close(): Promise<void>;
}

const CLOSE_PATIENCE = 10_000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const port = z.int().min(0).max(65_535);
const schema = z
  .strictObject({
    port,
    enabled: z.unknown(),
    autoLaunchChrome: z.boolean(),
    chromeDebugPort: port,
    agentId: z.string(),
    model: z.string().min(1),
    maxBudgetUsd: z.number().positive(),
    sourceAttribution: z.boolean(),
    optimize: z.unknown(),
    codeContext: z.unknown(),
  })
  .partial();

/** By root. On a restart Vite makes the new server before it closes the old, whose plugins still hold their ports. */
const running = new Map<string, () => Promise<void>>();

export async function serveBeside(server: DevServer, options: HoverOptions, plugins: PluginEntry[]): Promise<void> {
  const { config, httpServer } = server;
  const checked = schema.safeParse(options);
  if (!checked.success)
    throw new HoverError(`hover() takes its options first, and then plugins. ${z.prettifyError(checked.error)}`);
  if (options.codeContext)
    config.logger.warn("[hover] codeContext has no effect: the widget's agent never reads files.");
  if (options.optimize === 'on') config.logger.warn('[hover] optimize has no effect: no model rewrites a proven spec.');
  await running.get(config.root)?.();
  const service = await Service.start({ ...options, root: config.root, plugins });
  server.middlewares.use(service.pageDoor.middleware({ passesUpgrades: httpServer !== null }));
  httpServer?.on('upgrade', service.pageDoor.upgrade);

  // An edit to hover.config restarts the server and reloads the page, as one to Vite's own config does.
  const { root } = await service.pipeline.project();
  const configFiles = CONFIG_FILES.map((name) => join(root, name).replaceAll(sep, '/'));
  config.configFileDependencies.push(...configFiles);
  server.watcher.add(configFiles.filter(existsSync));

  async function stop(): Promise<void> {
    await within(CLOSE_PATIENCE, service.close());
    for (const signal of SIGNALS) process.off(signal, onSignal);
    if (running.get(config.root) === stop) running.delete(config.root);
  }
  // A signal would end the process before the plugins' shutdown hooks, unless a listener stays until they have run.
  const onSignal = (signal: NodeJS.Signals) => void stop().then(() => process.kill(process.pid, signal));
  for (const signal of SIGNALS) process.on(signal, onSignal);
  running.set(config.root, stop);

  const { listen, close } = server;
  server.close = () => stop().then(close);
  server.listen = async (...args) => {
    const listening = (await listen(...args)) as DevServer;
    const [url] = listening.resolvedUrls?.local ?? [];
    if (url) service.pipeline.appOrigin ??= new URL(url).origin;
    if (url && options.autoLaunchChrome)
      service.open(url).catch((error) => config.logger.error(`[hover] ${messageOf(error)}`));
    return listening;
  };
}
