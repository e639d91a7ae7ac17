import { createHash } from 'node:crypto';
import { createDecodeStream } from 'http-encoding';
import type { Body, HeaderMap } from './flow.ts';

export const LARGEST_BODY = 1024 * 1024;
export const NO_BODY: Body = { text: '', size: 0, isCut: false };

/** Keeps the start of a body, and counts the rest. */
export class BodyCollector {
  #chunks: Uint8Array[] = [];
  #size = 0;

  get isFull(): boolean {
    return this.#size > LARGEST_BODY;
  }

  add(chunk: Uint8Array): void {
    const room = LARGEST_BODY - this.#size;
    // A copy, since a view would keep the whole of a larger buffer alive.
    if (room > 0 && chunk.length > 0) this.#chunks.push(new Uint8Array(chunk.subarray(0, room)));
    this.#size += chunk.length;
  }

  async read(headers: HeaderMap, wasBrokenOff = false): Promise<Body> {
    if (this.#size === 0) return NO_BODY;
    const encoding = headers['content-encoding'];
    const plain = encoding && encoding !== 'identity' ? await this.#unpacked(encoding) : this;
    const bytes = Buffer.concat(plain.#chunks);
    const isCut = wasBrokenOff || this.isFull || plain.isFull;
    const size = Math.max(this.#size, plain.#size);
    const text = textOf(bytes, headers['content-type'], isCut);
    if (text !== undefined) return { text, size, isCut };
    return { text: '', size, isCut, digest: createHash('sha256').update(bytes).digest('hex') };
  }

  /** Stops at the limit, however far the data would inflate. */
  async #unpacked(encoding: string): Promise<BodyCollector> {
    const plain = new BodyCollector();
    try {
      const decoder = createDecodeStream(encoding);
      if (!decoder) return this;
      for await (const chunk of new Blob([Buffer.concat(this.#chunks)]).stream().pipeThrough(decoder)) {
        plain.add(chunk);
        if (plain.isFull) break;
      }
    } catch {
      if (plain.#size === 0) return this;
    }
    return plain;
  }
}

function textOf(bytes: Uint8Array, type: string | undefined, isCut: boolean): string | undefined {
  try {
    const charset = /charset="?([\w-]+)/i.exec(type ?? '')?.[1];
    const text = new TextDecoder(charset, { fatal: true }).decode(bytes, { stream: isCut });
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

export function bodyOf(text: string): Body {
  return { text, size: Buffer.byteLength(text), isCut: false };
}
