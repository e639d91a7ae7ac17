import { z } from 'zod';
import { HoverError, messageOf } from '../../project/errors.ts';
import { printingToStderr } from '../../project/load-config.ts';
import type { ChromeProxy, HoverPluginManifest, ServiceStartCtx } from '../../sdk/mode-plugin.ts';
import { within } from '../../support/activity.ts';

export const HOOK_PATIENCE = 60_000;

/** Runs a plugin's callback. A failure, or no end in time, is an error that names the plugin. */
export async function attempt<T>(plugin: string, where: string, callback: () => T, patience = HOOK_PATIENCE) {
  try {
    const ended = await within(
      patience,
      printingToStderr(async () => ({ value: await callback() })),
    );
    if (!ended) throw new Error(`it did not end in ${patience / 1000} s`);
    return ended.value;
  } catch (error) {
    throw new HoverError(`[hover/plugin "${plugin}"] ${where} failed: ${messageOf(error)}`, { cause: error });
  }
}

const proxySchema = z.object({ port: z.int().min(1).max(65_535), spki: z.string() }).nullable();

/** What hooks have set, for as long as the service or one mode lasts. */
export class Overrides {
  proxy?: ChromeProxy | null;
  readonly env = new Map<string, Record<string, string>>();

  settersFor(
    { mcpServers = [] }: HoverPluginManifest,
    onChange: () => void,
  ): Pick<ServiceStartCtx, 'setChromeProxy' | 'setMcpServerEnv'> {
    return {
      setChromeProxy: (proxy) => {
        const parsed = proxySchema.safeParse(proxy);
        if (!parsed.success) throw new Error('setChromeProxy takes { port, spki }, or null.');
        this.proxy = parsed.data;
        onChange();
      },
      setMcpServerEnv: (id, env) => {
        const ids = mcpServers.map((server) => server.id);
        if (!ids.includes(id))
          throw new Error(
            `setMcpServerEnv names "${id}", and the plugin's mcpServers are: ${ids.join(', ') || 'none'}.`,
          );
        this.env.set(id, { ...this.env.get(id), ...env });
        onChange();
      },
    };
  }
}
