// FairGLite's parts against their formulas, and the whole against its ablation.
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../src/arrays.ts";
import { differentiate, multiply, Random, scope, sum, tensor } from "../../src/autograd/index.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { Draws } from "../../src/draws.ts";
import { disparityOf } from "../../src/methods/fairglite/disparity.ts";
import { MaskedEncoder } from "../../src/methods/fairglite/encoder.ts";
import { confidentMembers, meanSquaredMmd } from "../../src/methods/fairglite/fairness.ts";
import { samplePairs } from "../../src/methods/fairglite/reconstruction.ts";
import { evaluate } from "../../src/metrics/index.ts";
import { DenseSignal, Parameters } from "../../src/nn/index.ts";
import { adjacencyMatrix } from "../../src/sparse/index.ts";
import { train } from "../../src/study/train.ts";
import { withTask } from "../groups/support.ts";
import { expectClose } from "../support/close.ts";
import { bothWays, neighbourLists, randomPairs } from "../support/graphs.ts";
import { randomValues, range } from "../support/matrices.ts";

const total = (values) => values.reduce((all, value) => all + value, 0);

test("the encoder is Eq. 3 under the mask, on a path of two nodes and a lone one", () => {
  const saved = {
    "input.weight": 1,
    "input.bias": 0,
    "0.weight": 2,
    "0.source": 0.5,
    "0.target": -1,
    mask: 1,
  };
  const weights = Object.fromEntries(
    Object.entries(saved).map(([name, value]) => [
      name,
      { shape: /bias|mask/.test(name) ? [1] : [1, 1], values: Float32Array.of(value) },
    ]),
  );
  const found = scope(() => {
    const encoder = new MaskedEncoder(
      Parameters.restored(new Random(0), weights),
      1,
      { width: 1, depth: 1 },
      0.5,
    );
    const adjacency = adjacencyMatrix(neighbourLists(3, bothWays([[0, 1]])));
    return encoder.forward(new DenseSignal(tensor([1, -1, 3], [3, 1])), adjacency).toArray();
  });
  // Only node 0 sends a message, of 2. Its score beats node 1's by 0.4 at node 0, and by 2 at node 1.
  const sigmoid = (x) => 1 / (1 + Math.exp(-x));
  const h = [0.5 + 2 * sigmoid(0.4), -0.5 + 2 * sigmoid(2), 1.5 + 6];
  expectClose(
    found,
    h.map((value) => value * sigmoid(1)),
  );
});

describe("the fairness term", () => {
  const SIZE = 9;
  const pointsOf = (groupCount) =>
    range(groupCount).map((group) =>
      range(SIZE).map((i) => [...randomValues(2, 1 + group * SIZE + i)].map((value) => value + group)),
    );
  const shares = range(SIZE).map((i) => (i + 1) / 45);
  const mmdOf = (tensors) =>
    meanSquaredMmd(
      tensors.map((points) => ({ points, weights: tensor(shares, [SIZE, 1]) })),
      new Random(0),
    );
  const upload = (groups) => groups.map((points) => tensor(points.flat(), [SIZE, 2]));

  test.each([2, 3])(
    "is the mean weighted MMD² of %i groups, with the median distance as bandwidth",
    (count) => {
      const groups = pointsOf(count);
      const squared = (a, b) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2;
      const all = groups.flat().flatMap((a) => groups.flat().map((b) => squared(a, b)));
      const median = all.sort((a, b) => a - b)[Math.floor((all.length - 1) / 2)];
      const product = (one, other) =>
        total(
          one.flatMap((a, i) =>
            other.map((b, j) => shares[i] * shares[j] * Math.exp(-squared(a, b) / (2 * median))),
          ),
        );
      const pairs = groups.flatMap((one, i) =>
        groups
          .slice(i + 1)
          .map((other) => product(one, one) + product(other, other) - 2 * product(one, other)),
      );
      expectClose([scope(() => mmdOf(upload(groups)).item())], [total(pairs) / pairs.length], 2e-3);
    },
  );

  test("gains nothing from shrinking every embedding", () =>
    scope(() => {
      const groups = upload(pointsOf(2));
      const { gradients } = differentiate(groups, () => mmdOf(groups));
      const alongScale = gradients.map((gradient, i) => sum(multiply(gradient, groups[i])).item());
      expect(Math.abs(alongScale[1])).toBeGreaterThan(0.01);
      expectClose([total(alongScale)], [0]);
    }));

  test("weighs known groups 1, confident ones by their probability, and others and test nodes not at all", () =>
    withTask(syntheticLending({ nodes: 800 }), 100, (task) => {
      const weightsWith = (confidence) =>
        confidentMembers(task, { tau: 0.8, confidence }).flatMap(({ weights }) => weights);
      const outsideTest = task.train.nodes.length + task.validation.nodes.length;
      expect(weightsWith(false)).toEqual(new Array(outsideTest).fill(1));
      const weights = weightsWith(true);
      expect(weights.length).toBeLessThan(outsideTest);
      expect(Math.min(...weights)).toBeGreaterThanOrEqual(0.8);
      expect(Math.min(...weights)).toBeLessThan(0.82);
      for (const [group, { nodes, weights }] of confidentMembers(task, {
        tau: 1,
        confidence: true,
      }).entries()) {
        const known = nodes.filter((node) => task.knownGroups[node] !== UNKNOWN);
        expect(known).toEqual(range(800).filter((node) => task.knownGroups[node] === group));
        expect(new Set(weights)).toEqual(new Set([1]));
      }
    }));
});

test.each([1, 0.3])(
  "reconstruction samples a share of %d of the edges, and labels each pair truly",
  (share) => {
    const { rowStart, neighbours } = neighbourLists(60, bothWays(randomPairs(60, 500, 1)));
    const links = scope(() => adjacencyMatrix({ rowStart, neighbours }).pattern.toCsr());
    const { pairs, linked } = samplePairs(links, share, new Draws(0));
    const truth = range(60).flatMap((node) =>
      [...pairs.columns.subarray(pairs.rowStart[node], pairs.rowStart[node + 1])].map((other) =>
        other === node ? "itself" : +neighbours.subarray(rowStart[node], rowStart[node + 1]).includes(other),
      ),
    );
    expect(linked).toEqual(truth);
    expectClose([total(linked) / neighbours.length], [share], 0.05);
    expect(linked.length).toBeGreaterThan(1.5 * total(linked));
  },
);

test("the disparity and Eq. 15's bound match values worked out on paper", () => {
  const one = [
    { embedding: [0, 0], logits: [0, -1] },
    { embedding: [0, 2], logits: [0, 1] },
  ];
  const other = [{ embedding: [3, 5], logits: [0, Math.log(3)] }];
  const { embeddingDisparity, meanScoreGapBound } = disparityOf([one, [], other], 1);
  expectClose([embeddingDisparity, meanScoreGapBound], [5, 0.25 + Math.SQRT2 / 4]);
  expect(disparityOf([one, []], 1)).toEqual({});
});

test("it halves the parity gap of its ablation NF, and its bound holds", async () => {
  const graph = syntheticLending({ nodes: 2000 });
  const trainWith = (methodOptions) =>
    train(graph, { method: "fairglite", methodOptions, knownGroups: 0.6, epochs: 100, threads: 1 });
  // Over all nodes: on 500 test nodes alone, a fair model would measure up to 10 points by chance.
  const gapOf = ({ predictions }) =>
    evaluate({
      predictions: predictions.decisions,
      labels: graph.labels.codes,
      groups: graph.groups.codes,
      classCount: 2,
      groupCount: 2,
      favourable: 1,
    }).statisticalParity;
  const [full, unfair] = [await trainWith({}), await trainWith({ b: 0 })];
  expect(gapOf(full)).toBeLessThan(gapOf(unfair) / 2);
  for (const { diagnostics } of [...full.runs, ...unfair.runs])
    expect(diagnostics.meanScoreGapBound).toBeGreaterThan(diagnostics.generalisedParityGap);
});

test.each([
  ["no edges", 200, () => []],
  ["a star of 30,000 leaves", 30_001, (count) => bothWays(range(count - 1).map((leaf) => [0, leaf + 1]))],
])("it trains on %s", async (_, nodes, pairsOf) => {
  const graph = { ...syntheticLending({ nodes }), links: neighbourLists(nodes, pairsOf(nodes)) };
  const { predictions } = await train(graph, {
    method: "fairglite",
    knownGroups: 100,
    epochs: 2,
    threads: 1,
  });
  expect(predictions.scores.every(Number.isFinite)).toBe(true);
});
