import { HoverError } from '../project/errors.ts';
import { within } from '../support/activity.ts';
import { type Channel, connect, type GuestApi, type HostApi } from './protocol.ts';

/** The way to a running plugin, in this process or another. */
export interface Line extends Channel {
  /** Gives the reason, once the plugin is gone. */
  ended: Promise<string>;
  end(reason: string): void;
}

export interface Patience {
  milliseconds: number;
  signal?: AbortSignal;
  /** Time in which the host works for the plugin is not counted against it. */
  isPaused?(): boolean;
}

const TICK = 250;
const UNRESPONSIVE = 5000;

/** Asks a running plugin for things, and sees to it that every question ends. */
export class Connection {
  readonly guest: ReturnType<typeof connect<GuestApi, HostApi>>;
  readonly #line: Line;
  readonly #waits = new Set<() => void>();
  #clock?: NodeJS.Timeout;
  /** For how long a ping has been out. Counting ticks keeps a stall of our own, or a laptop's sleep, out of it. */
  #silence?: number;
  #hasAnswered = false;

  constructor(line: Line, host: HostApi) {
    this.#line = line;
    this.guest = connect<GuestApi, HostApi>(host, line);
    void line.ended.then((reason) => this.guest.$close(new Error(reason)));
  }

  /** Every hook of every call comes through here, so the clock also looks at the signal, and nothing listens to it. */
  ask<T>(question: Promise<T>, { milliseconds, signal, isPaused }: Patience): Promise<T> {
    return new Promise((resolve, reject) => {
      let left = milliseconds;
      const fail = (error: unknown) => {
        this.#waits.delete(count);
        reject(error);
      };
      const count = () => {
        if (!isPaused?.()) left -= TICK;
        if (signal?.aborted) fail(new HoverError('The call was cancelled.'));
        else if (left < 0) fail(new Error(`It gave no answer in ${milliseconds / 1000} s.`));
      };
      this.#waits.add(count);
      this.#clock ??= setInterval(() => this.#tick(), TICK);
      question.then((answer) => {
        if (signal?.aborted) return count();
        this.#waits.delete(count);
        this.#hasAnswered = true;
        resolve(answer);
      }, fail);
    });
  }

  async close(): Promise<void> {
    try {
      await within(1500, this.guest.unload());
    } finally {
      this.#line.end('It was unloaded.');
      await this.#line.ended;
    }
  }

  #tick(): void {
    for (const count of this.#waits) count();
    if (this.guest.$closed || (this.#waits.size === 0 && this.#silence === undefined)) {
      clearInterval(this.#clock);
      this.#clock = undefined;
    } else if (this.#silence !== undefined) {
      this.#silence += TICK;
      if (this.#silence >= UNRESPONSIVE)
        this.#line.end(
          `It did not respond for ${UNRESPONSIVE / 1000} s, most likely in an endless loop, and was stopped.`,
        );
    } else if (this.#hasAnswered) {
      // Not while it loads, which may block for long on a busy machine and has a limit of its own.
      this.#silence = 0;
      const heard = () => {
        this.#silence = undefined;
      };
      this.guest.ping().then(heard, heard);
    }
  }
}
