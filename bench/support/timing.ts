// How every benchmark times its work.
import { Bench } from "tinybench";

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** The milliseconds that one call takes, and its result. */
export async function timed<Result>(work: () => Result): Promise<[number, Awaited<Result>]> {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

/** The median of at least `calls` calls, and of as many more as fit in `budgetMs`. The caller warms up. */
export async function medianMs(work: () => unknown, calls: number, budgetMs = 0): Promise<number> {
  const bench = new Bench({ iterations: calls, time: budgetMs, warmup: false, throws: true });
  const [{ result }] = await bench.add("work", async () => work(), { async: true }).run();
  if (result.state !== "completed") throw new Error(`The timing ended as ${result.state}.`);
  return result.latency.p50;
}
