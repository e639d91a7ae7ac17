import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { Hono } from 'hono';
import { listen } from '../examples/shop/server/listen.ts';
import { browser } from './connection.ts';
import type { Agent, Call, Connection, Driving, Peer, Scenario } from './types.ts';

export interface Exchange {
  tool: string;
  args: string;
  reply: string;
  ms: number;
}

export interface Run {
  definitionTokens: number;
  /** From starting the peer's process to its tool list, and to its first open page. */
  listMs: number;
  startMs: number;
  exchanges: Exchange[];
  tokens: number;
  ms: number;
}

export async function measure(peer: Peer, scenario: Scenario): Promise<Run> {
  const trial = await scenario.start();
  const warmUp = await listen(
    new Hono().get('/', (c) => c.html('<!doctype html><title>Warm-up</title><h1>Ready</h1>')),
  );
  const cwd = mkdtempSync(join(tmpdir(), 'hover-bench-'));
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }\n');
  let connection: Connection | undefined;
  try {
    const started = performance.now();
    connection = await peer.connect({ browser, appUrl: trial.url, cwd });
    const listMs = performance.now() - started;
    const exchanges: Exchange[] = [];
    const driving = peer.drive(timed(connection.call, exchanges));
    await driving.open(warmUp.url, []);
    const startMs = performance.now() - started;

    const agent = createAgent(driving, trial.url, exchanges);
    agent.startMeasuring();
    await trial.run(agent);
    return {
      definitionTokens: countTokens(connection.definitions),
      listMs,
      startMs,
      exchanges,
      tokens: exchanges.reduce((sum, { tool, args, reply }) => sum + countTokens(`${tool}${args}\n${reply}`), 0),
      ms: exchanges.reduce((sum, { ms }) => sum + ms, 0),
    };
  } finally {
    await connection?.close();
    await Promise.all([trial.close(), warmUp.close()]);
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

function timed(call: Call, exchanges: Exchange[]): Call {
  return async (tool, args = {}) => {
    const started = performance.now();
    const reply = await call(tool, args);
    exchanges.push({ tool, args: JSON.stringify(args), reply, ms: performance.now() - started });
    return reply;
  };
}

export function createAgent(driving: Driving, appUrl: string, exchanges: Exchange[]): Agent {
  /** A peer pays for another look only when its reply left something out. */
  async function read(reply: string, texts: string[]) {
    const [first, ...others] = texts.filter((text) => !reply.includes(text));
    if (first === undefined) return;
    // Replies repeat the query, even when nothing matches. Without its last letter, it cannot pass for the text.
    const look = await (others.length === 0 ? driving.find(first.slice(0, -1)) : driving.snapshot());
    const unseen = [first, ...others].find((text) => !look.includes(text));
    if (unseen) throw new Error(`"${unseen}" never showed. The last reply was:\n${look}`);
  }

  return {
    open: async (path, reads) => read(await driving.open(appUrl + path, reads), reads),
    perform: async (turn) => read(await driving.perform(turn), turn.thenReads),
    snapshot: () => driving.snapshot(),
    startMeasuring: () => void exchanges.splice(0),
  };
}
