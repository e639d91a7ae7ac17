// The process of one installed plugin. Its one argument is the plugin's entry file.
import { pathToFileURL } from 'node:url';
import { within } from '../../support/activity.ts';
import { definitionIn } from './definition.ts';
import { serveGuest } from './guest.ts';
import { guardNetwork } from './network.ts';

const LONGEST_MESSAGE = 20_000_000;

const send = process.send?.bind(process);
// Libraries take this for a sign that a process manager is listening.
process.send = undefined;

const guest = serveGuest(
  {
    post(message) {
      const json = JSON.stringify(message);
      if (json.length > LONGEST_MESSAGE) throw new Error(`A message is at most ${LONGEST_MESSAGE / 1e6} MB.`);
      send?.(message, () => {});
    },
    on: (listener) => process.on('message', listener),
  },
  async (grants) => {
    guardNetwork(grants);
    return definitionIn(await import(pathToFileURL(process.argv[2] ?? '').href));
  },
);

process.on('unhandledRejection', guest.report);
process.on('uncaughtException', (error) => send?.({ crashed: guest.describe(error) }, () => process.exit(1)));
// Ctrl+C reaches the whole process group, and the host then unloads the plugin in good order.
process.on('SIGINT', () => {});
process.on('disconnect', () => within(1000, guest.unload()).finally(() => process.exit(0)));
