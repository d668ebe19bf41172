// The devices on which the table of ops runs: CUDA under test/cuda/vitest.config.ts, and otherwise the CPU.
import { instructionSets } from "../../src/autograd/index.ts";

export const CUDA_DEVICES = process.env.FPROMPT_TEST_SPMM?.split(",").map((spmm) => ({
  name: `cuda with ${spmm}`,
  options: { device: "cuda", spmm, guarded: true },
}));

export const DEVICES =
  CUDA_DEVICES ??
  instructionSets().map((instructionSet) => ({
    name: instructionSet,
    options: { instructionSet, threads: 2, guarded: true },
  }));
