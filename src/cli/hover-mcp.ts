#!/usr/bin/env node
import { parseArgs } from 'node:util';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { messageOf } from '../project/errors.ts';
import { within } from '../support/activity.ts';
import { Pipeline } from '../tools/pipeline.ts';
import { announceChanges, createServer } from '../tools/server.ts';

const USAGE = `Usage: hover-mcp [--root <folder>]

Serves MCP on stdio for the project in the working directory. An agent starts it; \`hover init\` adds the entry.`;

function readOptions() {
  try {
    return parseArgs({ options: { root: { type: 'string' }, help: { type: 'boolean', short: 'h' } } }).values;
  } catch (error) {
    console.error(`${messageOf(error)}\n${USAGE}`);
    process.exit(2);
  }
}

const { root, help } = readOptions();
if (help) console.log(USAGE);
else {
  const pipeline = new Pipeline(root ?? process.cwd(), { exact: root !== undefined });
  const stop = () => within(2000, pipeline.close()).then(() => process.exit(0));
  process.stdin.on('close', stop).on('end', stop);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  // Work that was given up on, such as a click on a page that has crashed, must not take the recordings with it.
  process.on('unhandledRejection', (error) => console.error(`hover-mcp: ${messageOf(error).split('\n')[0]}`));
  serveStdio(async () => announceChanges(await createServer(pipeline), pipeline));
}
