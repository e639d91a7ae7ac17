#!/usr/bin/env node
// This runs on every prompt and every shell command, so it is a small bundle of its own that loads no library.
import { hookNamed } from '../hooks/options.ts';
import { runHook } from '../hooks/run.ts';

const [subcommand, ...args] = process.argv.slice(2);
const name = hookNamed(subcommand);
if (name && !args.includes('--help')) runHook(name, args);
else import('./hook-setup.ts').then(({ runSetup }) => runSetup());
