import { expect, test } from "vitest";
import { scope, tensor } from "../../src/autograd/index.ts";
import { rowsIn } from "../../src/data/index.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { discrepancyOf, spectralNorm } from "../../src/fprompt/bound.ts";
import { featureSignal } from "../../src/nn/index.ts";
import { adjacencyMatrix } from "../../src/sparse/index.ts";
import { train } from "../../src/study/train.ts";
import { bothWays, neighbourLists } from "../support/graphs.ts";
import { randomValues, range } from "../support/matrices.ts";

const measure = (rows, pairs, groups, gain = 1) =>
  scope(() => {
    const features = featureSignal(Float32Array.from(rows.flat()), rows[0].length);
    const adjacency = adjacencyMatrix(neighbourLists(rows.length, bothWays(pairs)));
    return discrepancyOf(features, adjacency, Int32Array.from(groups), gain);
  });

const closeTo = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, expect.closeTo(value, 4)]));

test.each([
  [[3, 0, 4, 5], [2, 2], Math.sqrt(45)],
  [[1, -1, 2, -2], [2, 2], Math.sqrt(10)],
  [[0, 0, 0], [1, 3], 0],
])("the spectral norm of %j", (values, shape, norm) => {
  expect(scope(() => spectralNorm(tensor(values, shape)))).toBeCloseTo(norm, 5);
});

test("a small graph matches figures worked out on paper", () => {
  // The means are (1, 0) and (4, 4). Nodes 0 to 3 have homophily 1/2, 1/2, 0 and none; node 4 has no group.
  const rows = [
    [0, 0],
    [2, 0],
    [4, 2],
    [4, 6],
    [99, 99],
  ];
  const pairs = [
    [0, 1],
    [0, 2],
    [1, 2],
    [3, 4],
  ];
  const delta = Math.sqrt(45);
  const bound = 3 * (0.5 * 5 + 2 * Math.sqrt(5) * delta);
  expect(measure(rows, pairs, [0, 0, 1, 1, -1], 3)).toEqual(
    closeTo({ fairnessHomophily: 1 / 3, featureGap: 5, delta, bound }),
  );
  expect(measure(rows, pairs, [0, 0, 0, 0, -1])).toBeUndefined();
});

test("a sparse table of several blocks and three groups agrees with plain loops", () => {
  const [count, width] = [13_000, 32];
  const values = randomValues(count * width, 1, -9, 1).map((value) => Math.max(value, 0));
  const rows = range(count).map((row) => [...values.slice(row * width, (row + 1) * width)].with(0, row % 3));
  const members = range(3).map((group) => rows.filter((_, row) => row % 3 === group));
  const centres = members.map((own) =>
    range(width).map((k) => own.reduce((sum, x) => sum + x[k], 0) / own.length),
  );
  const distance = (a, b) => Math.hypot(...a.map((x, k) => x - b[k]));
  const reaches = centres.flatMap((centre, group) =>
    rows.map((x, row) => (row % 3 === group ? 0 : distance(x, centre))),
  );
  expect(
    measure(
      rows,
      [],
      range(count).map((row) => row % 3),
    ),
  ).toMatchObject(closeTo({ featureGap: distance(centres[0], centres[2]), delta: Math.max(...reaches) }));
});

test("a run reports the gap in mean score, and each figure before and after prompting", async () => {
  const methodOptions = { epsilon: 0.9 };
  const options = { preset: "paper", methodOptions, epochs: 20, pretrainEpochs: 5, threads: 1 };
  const graph = syntheticLending({ nodes: 600 });
  const { runs, predictions, split } = await train(graph, options);
  const figures = runs[0].diagnostics;
  const meanScore = (group) => {
    const rows = rowsIn(split, "test").filter((row) => graph.groups.codes[row] === group);
    return rows.reduce((sum, row) => sum + predictions.probabilities[2 * row + 1], 0) / rows.length;
  };
  expect(figures.generalisedParityGap).toBeCloseTo(Math.abs(meanScore(0) - meanScore(1)), 9);
  expect(figures.fairnessHomophilyAfterPrompting).toBeLessThan(figures.fairnessHomophilyBeforePrompting);
  expect(figures.featureGapAfterPrompting).toBeLessThan(figures.featureGapBeforePrompting);
  expect(figures.boundAfterPrompting).toBeGreaterThan(figures.generalisedParityGap);
});
