// How much of the machine this process may use.
import { availableParallelism, totalmem } from "node:os";
import { cpuQuota } from "./cpu-quota.ts";

/** The cores in the process's affinity mask, or fewer under a container's quota. */
export function defaultThreads(): number {
  return Math.min(availableParallelism(), Math.ceil(cpuQuota()));
}

/** Linux grants any allocation and kills the process later, so work stops short of the machine's memory. */
export function memoryBudget(): number {
  return Math.floor(0.9 * Math.min(totalmem(), process.constrainedMemory() || Infinity));
}

/** What is left of the budget, beside all that the process holds. */
export function spareMemory(): number {
  return memoryBudget() - process.memoryUsage.rss();
}

/** For a message about memory. */
export function megabytes(bytes: number): string {
  return `${Math.ceil(Math.max(0, bytes) / 1e6).toLocaleString("en")} MB`;
}
