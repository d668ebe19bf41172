// Runs PyTorch Geometric, with the Python that FPROMPT_PYTHON names.
import { join } from "node:path";
import { lastLineOf, run, threadLimits } from "./processes.ts";

export const STEPS = { infomax: "Infomax", fprompt: "FPrompt" };

export type StepName = keyof typeof STEPS;

export const STEP_NAMES = Object.keys(STEPS) as StepName[];

/** Median milliseconds, by variant. */
export type PeerTimes = Record<StepName, Record<string, number>>;

export const STOCK_VARIANTS = ["edge-index", "csr", "compiled"];

const { FPROMPT_DATA, FPROMPT_PYTHON = "python3" } = process.env;
const PEER_SCRIPT = join(import.meta.dirname, "../pyg/peer.py");

export function runPython<Printed>(script: string, words: readonly unknown[], threads: number): Printed {
  return lastLineOf(run(FPROMPT_PYTHON, [script, ...words, "--threads", threads], threadLimits(threads)));
}

export function whyNoPyg(): string | undefined {
  if (!FPROMPT_DATA) return "FPROMPT_DATA does not name the folder of the data sets";
  try {
    const probe = "import importlib.util as util, sys; sys.exit(not util.find_spec('torch_geometric'))";
    run(FPROMPT_PYTHON, ["-c", probe]);
  } catch {
    return `${FPROMPT_PYTHON} has no PyTorch Geometric; bench/pyg/setup.sh installs one, to name in FPROMPT_PYTHON`;
  }
}

export function timePeer(workload: string, variants: readonly string[], steps: number, threads: number) {
  return runPython<PeerTimes>(PEER_SCRIPT, [workload, "--variants", variants, "--steps", steps], threads);
}

export const fastest = (times: Record<string, number>) => Math.min(...Object.values(times));
