import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadGraph } from "../../src/data/load.ts";
import { train } from "../../src/study/train.ts";
import { dataDir } from "../support/real-data.ts";

describe.skipIf(!dataDir)("on Cora's standard split, with no sensitive column", () => {
  test.each(["gcn", "gat"] as const)(
    "a supervised %s is right for 80% of the test nodes",
    async (backbone) => {
      const [nodes, edges] = ["cora.csv.gz", "cora_edges.txt"].map((name) => join(dataDir, "cora", name));
      const graph = await loadGraph({ nodes, edges, id: "id", label: "label", split: "split" });
      const { summary } = await train(graph, { method: "gnn", backbone, runs: 5, threads: 1 });
      expect(summary.accuracy.mean).toBeGreaterThanOrEqual(0.8);
    },
  );
});
