// The least time in which this machine could run each kernel, from rates that a separate program measures.
import { join } from "node:path";
import { lastLineOf, run, scratchFolder } from "../support/processes.ts";

export interface Cost {
  /** In float32. */
  readonly flops: number;
  /** Each input read once and each output written once. */
  readonly bytes: number;
  /** The memory that they take, where some is both read and written. It decides which cache serves them. */
  readonly resident?: number;
}

export interface Ceiling {
  readonly ms: number;
  /** In 10⁹ units a second. */
  readonly rate: number;
  readonly unit: "GFLOP/s" | "GB/s";
}

export function ceilings(costs: readonly Cost[], threads: number): Ceiling[] {
  const probe = join(scratchFolder(), "ceiling");
  const options = ["-std=c++20", "-O2", "-march=native", "-ffp-contract=fast", "-pthread"];
  run(process.env.CXX ?? "c++", [...options, join(import.meta.dirname, "ceiling.cpp"), "-o", probe]);
  const sizes = costs.map((cost) => cost.resident ?? cost.bytes);
  const [flopRate, ...byteRates] = lastLineOf<number[]>(run(probe, [threads, ...sizes]));
  return costs.map(({ flops, bytes }, i) => {
    const arithmetic = { ms: (1000 * flops) / flopRate, rate: flopRate / 1e9, unit: "GFLOP/s" } as const;
    const memory = { ms: (1000 * bytes) / byteRates[i], rate: byteRates[i] / 1e9, unit: "GB/s" } as const;
    return arithmetic.ms > memory.ms ? arithmetic : memory;
  });
}
