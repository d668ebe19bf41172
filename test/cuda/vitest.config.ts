// The tests that need a CUDA device. Files named *.gpu.ts suit any; those named *.emulated.ts steer the emulator.
import { defineConfig } from "vitest/config";

const ON_ANY_GPU = [
  "test/ops/ops.test.ts",
  "test/nn/layers.test.ts",
  "test/engine/replay.test.ts",
  "test/cuda/*.gpu.ts",
];

function project(name, include, env) {
  return { test: { name, include, env, testTimeout: 120_000 } };
}

export default defineConfig({
  test: {
    projects: [
      project("gpu", ON_ANY_GPU, { FPROMPT_TEST_SPMM: "rowwise,cusparse" }),
      project("emulator", [...ON_ANY_GPU, "test/cuda/*.emulated.ts"], {
        FPROMPT_TEST_SPMM: "rowwise,cusparse",
      }),
      project("emulator-reversed", ["test/ops/ops.test.ts", "test/cuda/{scale,training}.gpu.ts"], {
        FPROMPT_TEST_SPMM: "rowwise",
        EMULATOR_ORDER: "reversed",
      }),
    ],
  },
});
