import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { PluginHost } from '../plugins/host.ts';
import { messageOf } from '../project/errors.ts';
import { within } from '../support/activity.ts';
import { Pipeline } from '../tools/pipeline.ts';
import { announceChanges, createServer } from '../tools/server.ts';

/** Serves MCP on stdio until the client goes away. */
export function serve(root: string | undefined): void {
  const pipeline = new Pipeline(root ?? process.cwd(), { exact: root !== undefined, extensions: new PluginHost() });
  let isStopping = false;
  const stop = () => {
    if (!isStopping) void within(4000, pipeline.close()).then(() => process.exit(0));
    isStopping = true;
  };
  process.stdin.on('close', stop).on('end', stop);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  // Work that was given up on, such as a click on a page that has crashed, must not take the recordings with it.
  process.on('unhandledRejection', (error) => console.error(`hover-mcp: ${messageOf(error).split('\n')[0]}`));
  serveStdio(async () => announceChanges(await createServer(pipeline), pipeline));
}
