// The test runner cannot interrupt a synchronous call, so a child that hangs is killed here.
import { spawnSync } from "node:child_process";

const LIMIT = { timeout: 110_000, killSignal: "SIGKILL" };

export function runProgram(program, words, options = {}) {
  const result = spawnSync(program, words, { encoding: "utf8", ...LIMIT, ...options });
  if (result.error) throw result.error;
  return result;
}

export const runNode = (words, options) => runProgram(process.execPath, words, options);
