import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Client } from '@modelcontextprotocol/client';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { withServer } from './connection.ts';
import type { Agent, Call, Peer, Scenario } from './types.ts';

export interface Exchange {
  tool: string;
  args: string;
  reply: string;
  ms: number;
}

export interface Run {
  toolListTokens: number;
  /** From starting the server's process to its first open page. */
  startMs: number;
  exchanges: Exchange[];
  tokens: number;
  ms: number;
}

const WARM_UP_PATH = '/warm-up';

export async function measure(peer: Peer, scenario: Scenario): Promise<Run> {
  const trial = scenario.createTrial();
  trial.app.get(WARM_UP_PATH, (c) => c.html('<!doctype html><title>Warm-up</title><h1>Ready</h1>'));
  trial.app.get('/favicon.ico', (c) => c.body(null, 204));
  const server = createServer(getRequestListener(trial.app.fetch));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const appUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const started = performance.now();
  try {
    return await withServer(peer, appUrl, async (client) => {
      const exchanges: Exchange[] = [];
      const agent = createAgent(peer, appUrl, client, exchanges);
      await agent.open(WARM_UP_PATH, []);
      const startMs = performance.now() - started;

      agent.startMeasuring();
      await trial.run(agent);
      return {
        toolListTokens: await countToolList(client),
        startMs,
        exchanges,
        tokens: exchanges.reduce((sum, { tool, args, reply }) => sum + countTokens(`${tool}${args}\n${reply}`), 0),
        ms: exchanges.reduce((sum, { ms }) => sum + ms, 0),
      };
    });
  } finally {
    server.close().closeAllConnections();
  }
}

async function countToolList(client: Client) {
  const { tools } = await client.listTools();
  return countTokens(
    JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))),
  );
}

function createAgent(peer: Peer, appUrl: string, client: Client, exchanges: Exchange[]): Agent {
  const call: Call = async (tool, args = {}) => {
    const started = performance.now();
    const result = await client.callTool({ name: tool, arguments: args });
    const ms = performance.now() - started;
    const reply = result.content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
    if (result.isError) throw new Error(`${tool} failed:\n${reply}`);
    exchanges.push({ tool, args: JSON.stringify(args), reply, ms });
    return reply;
  };

  /** A peer pays for another look only when its reply left something out. */
  async function read(reply: string, texts: string[]) {
    const [first, ...others] = texts.filter((text) => !reply.includes(text));
    if (first === undefined) return;
    // Replies repeat the query, even when nothing matches. Without its last letter, it cannot pass for the text.
    const look = await (others.length === 0 ? peer.find(call, first.slice(0, -1)) : peer.snapshot(call));
    const unseen = [first, ...others].find((text) => !look.includes(text));
    if (unseen) throw new Error(`"${unseen}" never showed. The last reply was:\n${look}`);
  }

  return {
    open: async (path, reads) => read(await peer.open(call, appUrl + path), reads),
    perform: async (turn) => read(await peer.perform(call, turn), turn.thenReads),
    snapshot: () => peer.snapshot(call),
    startMeasuring: () => void exchanges.splice(0),
  };
}
