/** Times some work, which has to answer with a text that matches. It is run `rounds` times, once by default. */
export type Time = (
  label: string,
  shows: RegExp,
  work: (round: number) => Promise<string>,
  rounds?: number,
) => Promise<void>;

/** Things that grow with one size. */
export interface Part {
  unit: string;
  usual: number;
  run(size: number, time: Time): Promise<void>;
}
