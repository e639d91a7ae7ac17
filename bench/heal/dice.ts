/** Makes choices from a list of random numbers, so that Node and the page can both repeat theirs. */
export class Dice {
  readonly #rolls: number[];
  #used = 0;

  constructor(rolls: number[]) {
    this.#rolls = rolls;
  }

  #roll(): number {
    return this.#rolls[this.#used++ % this.#rolls.length] ?? 0;
  }

  chance(probability: number): boolean {
    return this.#roll() < probability;
  }

  pick<T>(choices: readonly [T, ...T[]]): T;
  pick<T>(choices: readonly T[]): T | undefined;
  pick<T>(choices: readonly T[]): T | undefined {
    return choices[Math.floor(this.#roll() * choices.length)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const ranked = items.map((item) => ({ item, rank: this.#roll() }));
    return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  }
}
