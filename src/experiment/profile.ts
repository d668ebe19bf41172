// Prints where some work's time went, op by op.
import { z } from "zod";
import { type ProfileRow, startProfile } from "../autograd/index.ts";
import { percent, toTerminal } from "../report/table.ts";
import { type DeviceChoice, deviceOf } from "./execution.ts";

export const profileField = z.boolean().default(false).describe("print each op's calls and time on stderr");

function formatProfile(ops: readonly ProfileRow[], elapsed: number): string {
  const outside = ops.reduce((left, { milliseconds }) => left - milliseconds, elapsed);
  const row = (name: string, calls: string, time: number) => [
    name,
    calls,
    time.toFixed(1),
    percent(time / elapsed),
  ];
  const rows = ops.map(({ command, calls, milliseconds }) => row(command, String(calls), milliseconds));
  return toTerminal({
    header: ["Op", "Calls", "ms", "%"],
    rows: [...rows, row("(outside ops)", "", outside)],
    notes: [],
  });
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
