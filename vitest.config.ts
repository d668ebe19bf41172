import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Leak tests collect garbage before they measure. A helper thread would give its pages back too late.
    execArgv: ["--expose-gc", "--single-threaded-gc"],
  },
});
