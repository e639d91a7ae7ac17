import { AsyncResource } from 'node:async_hooks';
import { printingToStderr } from '../project/load-config.ts';
import type { PluginDefinition } from '../sdk/tool-plugin.ts';
import type { Line } from './connection.ts';
import { serveGuest } from './guest/guest.ts';

type Listener = (message: unknown) => void;

/** Runs the project's own plugin here. It speaks the same JSON as one in a process, so that both behave alike. */
export function inThisProcess(definition: PluginDefinition): Line {
  const copy = (message: object) => JSON.parse(JSON.stringify(message));
  let toGuest: Listener | undefined;
  let toHost: Listener | undefined;
  serveGuest(
    {
      post: (message) => toHost?.(copy(message)),
      on(listener) {
        toGuest = listener;
      },
    },
    async () => definition,
  );
  let end: Line['end'] = () => {};
  const ended = new Promise<string>((resolve) => {
    end = resolve;
  });
  void ended.then(() => {
    toHost = undefined;
  });
  return {
    ended,
    end,
    post: (message) => printingToStderr(() => toGuest?.(copy(message))),
    on(listener) {
      // What the host does for the plugin is not the plugin's printing: it may write MCP messages.
      toHost = AsyncResource.bind(listener);
    },
  };
}
