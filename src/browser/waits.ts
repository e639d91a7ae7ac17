/** Things that a step started outside the page's own scripts, each waited for only so long. */
export class Waits {
  /** Goes up whenever a wait begins or ends. */
  changes = 0;
  readonly #deadlines = new Map<unknown, number>();
  #wake?: () => void;

  get pending(): boolean {
    return Math.max(...this.#deadlines.values()) > performance.now();
  }

  hold(key: unknown, milliseconds: number): void {
    this.#deadlines.set(key, performance.now() + milliseconds);
    this.#changed();
  }

  release(key: unknown): void {
    if (this.#deadlines.delete(key)) this.#changed();
  }

  clear(): void {
    this.#deadlines.clear();
  }

  async ended(deadline: number): Promise<void> {
    for (;;) {
      const left = Math.min(deadline, Math.max(...this.#deadlines.values())) - performance.now();
      if (left <= 0) return;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, left);
        this.#wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  }

  #changed(): void {
    this.changes++;
    this.#wake?.();
  }
}
