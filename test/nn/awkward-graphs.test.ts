import { describe, expect, test } from "vitest";
import { full, Random, scope } from "../../src/autograd/index.ts";
import { createGraph } from "../../src/data/load.ts";
import { BACKBONES } from "../../src/nn/index.ts";
import { STRATEGIES } from "../../src/pretrain/index.ts";
import { adjacencyMatrix, attend } from "../../src/sparse/index.ts";
import { train } from "../../src/study/train.ts";
import { expectClose } from "../support/close.ts";
import { bothWays, neighbourLists } from "../support/graphs.ts";
import { randomValues, range } from "../support/matrices.ts";

const spokes = (count) => range(count - 1).map((leaf) => [0, leaf + 1]);

function people(count, edges) {
  const signal = randomValues(count, 1);
  const nodes = { signal, noise: randomValues(count, 2), label: signal.map((x) => +(x > 0)) };
  return createGraph({ nodes, edges, neighbours: 0, label: "label" });
}

describe.each(Object.keys(BACKBONES))("%s learns", (backbone) => {
  const expectLearning = async (graph, options) => {
    const given = { method: "adapter", backbone, pretrainEpochs: 3, epochs: 20, threads: 1, ...options };
    expect((await train(await graph, given)).test.auc).toBeGreaterThan(0.9);
  };

  test.each(Object.keys(STRATEGIES))("with no edges, after %s", (pretrain) =>
    expectLearning(people(200, []), { pretrain }),
  );

  test.each([1, 4])("on a star, at depth %i", (depth) =>
    expectLearning(people(2000, spokes(2000)), { depth }),
  );
});

test("a hub's attention over 100,000 leaves still sums to 1", () => {
  const count = 100_001;
  scope(() => {
    const star = adjacencyMatrix(neighbourLists(count, bothWays(spokes(count))));
    for (const bound of [0, 3]) {
      const [source, target] = range(2).map((seed) => new Random(seed).uniform([count, 1], bound));
      const means = attend(star, full([count, 1], 0.7), { source, target }).toArray();
      expectClose(means.subarray(0, 2), [0.7, 0.7], 1e-4);
    }
  });
});
