// The group estimator and FairGLite on CUDA.
import { expect, test } from "vitest";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { train } from "../../src/study/train.ts";
import { expectClose } from "../support/close.ts";

test("with few known groups, FairGLite scores as on the CPU", async () => {
  const graph = syntheticLending({ nodes: 80 });
  const trainOn = (device) =>
    train(graph, { method: "fairglite", knownGroups: 30, width: 8, epochs: 2, device });
  const [found, expected] = [await trainOn("cuda"), await trainOn("cpu")];
  expectClose(found.predictions.scores, expected.predictions.scores, 1e-4);
  expect(found.runs[0].diagnostics.groupEstimateBalancedAccuracy).toBeCloseTo(
    expected.runs[0].diagnostics.groupEstimateBalancedAccuracy,
  );
});
