// Prints where some work's time went, op by op.
import { z } from "zod";
import { type ProfileRow, startProfile } from "../autograd/index.ts";
import { percent } from "../wording.ts";
import { type DeviceChoice, deviceOf } from "./execution.ts";

export const profileField = z.boolean().default(false).describe("print each op's calls and time on stderr");

function formatProfile(ops: readonly ProfileRow[], elapsed: number): string {
  const outside = ops.reduce((left, { milliseconds }) => left - milliseconds, elapsed);
  const line = (name: string, ...figures: (string | number)[]) =>
    name.padEnd(24) + figures.map((figure) => String(figure).padStart(10)).join("");
  const timing = (time: number) => [time.toFixed(1), percent(time / elapsed)];
  return [
    line("Op", "Calls", "ms", "%"),
    ...ops.map(({ command, calls, milliseconds }) => line(command, calls, ...timing(milliseconds))),
    line("(outside ops)", "", ...timing(outside)),
  ].join("\n");
}

export async function profiled<Result>(
  options: DeviceChoice & { readonly profile: boolean },
  work: () => Promise<Result>,
): Promise<Result> {
  if (!options.profile) return work();
  const start = performance.now();
  const finish = startProfile(deviceOf(options));
  try {
    return await work();
  } finally {
    console.error(`\n${formatProfile(finish(), performance.now() - start)}`);
  }
}
