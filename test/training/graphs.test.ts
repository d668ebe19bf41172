// Graphs of awkward shapes.
import { expect, test } from "vitest";
import { indices, openDevice, Random, scope, startProfile, tensor } from "../../src/autograd/index.ts";
import { createGraph } from "../../src/data/load.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { DenseSignal, GcnLayer, Parameters } from "../../src/nn/index.ts";
import { adjacencyMatrix, maskEdges } from "../../src/sparse/index.ts";
import { train } from "../../src/study/train.ts";
import { expectClose } from "../support/close.ts";
import { bothWays, neighbourLists } from "../support/graphs.ts";
import { randomValues, range } from "../support/matrices.ts";

const QUICK = { pretrainEpochs: 5, epochs: 20 };

/** A GCN layer with W = 2 and b = 1, on the features 1, 10 and 100. */
function convolve(makeAdjacency) {
  const weights = { weight: { shape: [1, 1], values: [2] }, bias: { shape: [1], values: [1] } };
  return scope(() => {
    const layer = new GcnLayer(Parameters.restored(new Random(0), weights), 1, 1);
    return layer.forward(new DenseSignal(tensor([1, 10, 100], [3, 1])), makeAdjacency()).toArray();
  });
}

function people(count, edges) {
  const signal = randomValues(count, 1);
  const nodes = {
    signal,
    noise: randomValues(count, 2),
    label: signal.map((x) => +(x > 0)),
    group: range(count).map((i) => i % 2),
  };
  return createGraph({ nodes, edges, neighbours: 0, label: "label", sensitive: "group" });
}

test("a directed path gives the values worked out on paper", () => {
  // 0 → 1 → 2, so the degrees with self-loops are 1, 2 and 2.
  const outputs = convolve(() =>
    adjacencyMatrix(
      neighbourLists(3, [
        [1, 0],
        [2, 1],
      ]),
      { directed: true },
    ),
  );
  expectClose(outputs, [2 * 1 + 1, 2 * (1 / Math.SQRT2 + 10 / 2) + 1, 2 * (10 / 2 + 100 / 2) + 1]);
});

test("a self-loop in the input changes nothing", () => {
  const edges = bothWays([[0, 1]]);
  expect(convolve(() => adjacencyMatrix(neighbourLists(3, [...edges, [1, 1]])))).toEqual(
    convolve(() => adjacencyMatrix(neighbourLists(3, edges))),
  );
});

test("a lone node gives xW + b, also when the mask has taken its edges", () => {
  const path = () =>
    adjacencyMatrix(
      neighbourLists(
        3,
        bothWays([
          [0, 1],
          [1, 2],
        ]),
      ),
    );
  const masked = () => maskEdges(path(), { key: 1, nodeKeys: indices([1, 2, 3]), keep: 0 });
  for (const adjacency of [() => adjacencyMatrix(neighbourLists(3, [])), masked, () => masked().pruned()]) {
    expect([...convolve(adjacency)]).toEqual([3, 21, 201]);
  }
});

test("a graph with no edges trains", async () => {
  const { test: metrics } = await train(await people(400), { ...QUICK, epochs: 100 });
  expect(metrics.auc).toBeGreaterThan(0.95);
});

test("no cache outlives its graph", async () => {
  const [first, second] = [1, 2].map((seed) => syntheticLending({ nodes: 400, seed }));
  const options = { ...QUICK, methodOptions: { epsilon: 0.6 } };
  const { model, predictions } = await train(first, options);
  const { scores } = await model.predict(second);
  expect(scores).not.toEqual(predictions.scores);
  expect((await model.predict(first)).scores).toEqual(predictions.scores);
  expect((await model.predict(second)).scores).toEqual(scores);
});

test.each([
  ["ring", (count) => range(count).map((node) => [node, (node + 1) % count])],
  ["star", (count) => range(count - 1).map((leaf) => [0, leaf + 1])],
])("a %s of 100,000 nodes takes memory and commands linear in its edges", async (_, edgesOf) => {
  const device = openDevice();
  const measure = async (count) => {
    let bytes = 0;
    const onProgress = () => {
      bytes = Math.max(bytes, device.memory().reservedBytes);
    };
    const finish = startProfile(device);
    const { test: metrics } = await train(await people(count, edgesOf(count)), {
      pretrainEpochs: 2,
      epochs: 2,
      methodOptions: { table: false },
      onProgress,
    });
    expect(metrics.auc).not.toBeNull();
    return { bytes, commands: finish().reduce((calls, row) => calls + row.calls, 0) };
  };
  const [small, large] = [await measure(10_000), await measure(100_000)];
  expect(large.bytes).toBeLessThan(12 * small.bytes);
  expect(large.commands).toBeLessThan(2 * small.commands);
});
