// The tests that need a real server: `valkey-server` on the PATH, or the program that VALKEY_SERVER names.
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/queue/*.queue.ts"],
    testTimeout: 120_000,
    fileParallelism: false,
  },
});
