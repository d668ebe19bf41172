// The flags that benchmarks have in common.
import { InvalidArgumentError, Option } from "commander";

function parseThreads(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

export const threadsFlag = (byDefault: number) =>
  new Option("--threads <count>", "threads for each side").argParser(parseThreads).default(byDefault);

export const quickFlag = () => new Option("--quick", "rehearse, with less work and few repeats");

/** Tells whether a name matches any of the patterns. With none, every name does. */
export const filterOf = (patterns: readonly string[]) => (name: string) =>
  new RegExp(patterns.join("|"), "i").test(name);
