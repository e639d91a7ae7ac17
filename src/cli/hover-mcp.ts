#!/usr/bin/env node
import { parseArgs } from 'node:util';
import { messageOf } from '../project/errors.ts';
import { serve } from './serve.ts';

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
else serve(root);
