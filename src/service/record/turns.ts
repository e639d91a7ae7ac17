interface Job {
  run(): Promise<unknown>;
  isEcho: boolean;
  done(): void;
}

/** Takes up what a person does, one thing at a time and in their order. */
export class Turns {
  /** How many jobs there have been. */
  count = 0;
  isBusy = false;
  readonly #jobs: Job[] = [];
  readonly #around: (run: Job['run']) => Promise<void>;

  /** `around` runs each job, and must not fail. */
  constructor(around: (run: Job['run']) => Promise<void>) {
    this.#around = around;
  }

  get waiting(): number {
    return this.#jobs.length;
  }

  /** An echo is the effect of a key that was held, and goes ahead of what the person did after that key. */
  add(run: Job['run'], isEcho = false): Promise<void> {
    this.count++;
    return new Promise((done) => {
      const place = isEcho ? this.#jobs.findLastIndex((job) => job.isEcho) + 1 : this.#jobs.length;
      this.#jobs.splice(place, 0, { run, isEcho, done });
      if (!this.isBusy) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.isBusy = true;
    for (let job = this.#jobs.shift(); job; job = this.#jobs.shift()) {
      await this.#around(job.run);
      job.done();
    }
    this.isBusy = false;
  }
}
