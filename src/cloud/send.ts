import { setTimeout as delay } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { HoverError } from '../project/errors.ts';
import { ask, CloudError } from './client.ts';
import type { Connection } from './connection.ts';
import type { Push } from './schema.ts';
import type { Receipt } from './wire.ts';

const TIMEOUT_MS = 30_000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 60_000;

interface Retrying {
  retries: number;
  onRetry: (cause: string, pauseMs: number) => void;
}

/** Trying again is safe even when only the answer was lost, as the server knows a report that it has. */
export async function sendPush(connection: Connection, push: Push, { retries, onRetry }: Retrying): Promise<Receipt> {
  const body = gzipSync(JSON.stringify(push));
  for (let attempt = 0; ; attempt++) {
    try {
      const receipt = await ask<Receipt>(connection, '/runs', { body, timeoutMs: TIMEOUT_MS });
      if (receipt.run) return receipt;
      throw new HoverError(`${connection.url} did not acknowledge the report. Is it a Hoverweave team server?`);
    } catch (error) {
      if (!(error instanceof CloudError) || !error.passing) throw error;
      if (attempt >= retries)
        throw new HoverError(`${error.message} The report was not acknowledged. Push it again later.`);
      // The jitter keeps a job's shards from coming back all at once.
      const backOff = FIRST_PAUSE_MS * 2 ** attempt * (0.75 + Math.random() / 2);
      const pauseMs = Math.min(error.retryAfterMs ?? backOff, LONGEST_PAUSE_MS);
      onRetry(error.message, pauseMs);
      await delay(pauseMs);
    }
  }
}
