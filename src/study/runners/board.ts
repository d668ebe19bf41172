// The jobs that threads help themselves to. Its counters are in shared memory, so no thread waits for another.
import type { PlacedJob } from "./work.ts";

export interface Board {
  /** Each seed's jobs. */
  readonly seeds: readonly (readonly PlacedJob[])[];
  /** How many of each seed's jobs are taken, and last, how many seeds are begun. */
  readonly taken: Int32Array;
}

export function boardOf(seeds: Board["seeds"]): Board {
  const memory = new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT * (seeds.length + 1));
  return { seeds, taken: new Int32Array(memory) };
}

/** Takes whole seeds while there are any, since their jobs share work, and then helps with the others' seeds. */
export function* takeJobs({ seeds, taken }: Board): Generator<PlacedJob> {
  function* count(counter: number, limit: number) {
    for (let next = Atomics.add(taken, counter, 1); next < limit; next = Atomics.add(taken, counter, 1))
      yield next;
  }
  function* jobsOf(seed: number) {
    for (const index of count(seed, seeds[seed].length)) yield seeds[seed][index];
  }
  for (const seed of count(seeds.length, seeds.length)) yield* jobsOf(seed);
  for (let seed = seeds.length - 1; seed >= 0; seed--) yield* jobsOf(seed);
}
