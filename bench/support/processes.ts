// Runs other programs: the command, benchmark scripts and peers.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const COMMAND = join(import.meta.dirname, "../../dist/cli/main.js");

const QUOTED_LENGTH = 2500;

/** Its stdout. A failure throws, with the end of the program's stderr in the message. */
export function run(program: string, words: readonly unknown[], env: NodeJS.ProcessEnv = {}): string {
  const { status, stdout, stderr, error } = spawnSync(program, words.map(String), {
    encoding: "utf8",
    env: { ...process.env, ...env },
    maxBuffer: Infinity,
  });
  if (status === 0) return stdout;
  throw new Error(`${program} ${words.join(" ")} failed:\n${error?.message ?? stderr.slice(-QUOTED_LENGTH)}`);
}

export function lastLineOf<Printed>(output: string): Printed {
  return JSON.parse(output.trim().split("\n").at(-1) ?? "");
}

/** Runs a TypeScript file of bench/, and reads the JSON on its last line. */
export function runScript<Printed>(
  path: string,
  words: readonly unknown[],
  env?: NodeJS.ProcessEnv,
): Printed {
  const script = join(import.meta.dirname, "..", path);
  return lastLineOf(run(process.execPath, ["--import", "tsx", script, ...words], env));
}

/** Holds the maths libraries of PyTorch and TensorFlow to a number of threads. */
export const threadLimits = (threads: number): NodeJS.ProcessEnv => ({
  OMP_NUM_THREADS: String(threads),
  MKL_NUM_THREADS: String(threads),
  TF_NUM_INTRAOP_THREADS: String(threads),
  TF_NUM_INTEROP_THREADS: "1",
});

/** A folder that lasts as long as the process. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "fprompt-bench-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}
