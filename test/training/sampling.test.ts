// Steps on sampled neighbourhoods, and the ways in which a large graph is read a block at a time.
import { describe, expect, test } from "vitest";
import { everyRow, pickRows } from "../../src/arrays.ts";
import { matmul, openDevice, Random, Selection, scope } from "../../src/autograd/index.ts";
import {
  createGraph,
  fitEncoding,
  rowEncoder,
  syntheticLarge,
  syntheticLending,
} from "../../src/data/index.ts";
import { Draws } from "../../src/draws.ts";
import { hopMeans, hopMeansByBlock, hopMeansOfOne } from "../../src/fprompt/table/hops.ts";
import { positionsOf } from "../../src/fprompt/table/positions.ts";
import { Backbone, Parameters } from "../../src/nn/index.ts";
import { normalise, spmm } from "../../src/sparse/index.ts";
import { train } from "../../src/study/train.ts";
import { DeviceGraph, Sampler, Scorer, uploadGraph } from "../../src/training/index.ts";
import { changed, people } from "../fprompt/support.ts";
import { randomPairs } from "../support/graphs.ts";
import { range } from "../support/matrices.ts";

const encodingOf = (source) => fitEncoding(source, { scaling: "rank", sensitiveAsFeature: false });
const uploaded = (source) => uploadGraph(source, encodingOf(source));
const farthest = (one, other) =>
  one.reduce((most, value, at) => Math.max(most, Math.abs(value - other[at])), 0);

/** The same in both directions. */
function weighted(source) {
  const { rowStart, neighbours } = source.links;
  const weights = new Float32Array(neighbours.length);
  for (const row of range(source.nodeCount))
    for (let link = rowStart[row]; link < rowStart[row + 1]; link++)
      weights[link] = 0.5 + ((row + neighbours[link]) % 4);
  return { ...source, links: { rowStart, neighbours, weights } };
}

/** Each node has 6 links, and so loses none to sampling. */
function sparseRing() {
  const pairs = range(400).flatMap((node) => [1, 7, 31].map((step) => [node, (node + step) % 400]));
  const nodes = changed(people(400), (_, id) => ({ id, town: `t${id % 40}`, job: `j${(id * 7) % 39}` }));
  return createGraph({ nodes, edges: pairs, id: "id", label: "label", sensitive: "group", split: "part" });
}

describe("a sample", () => {
  test.each(["gcn", "gat", "gin", "sage"] as const)(
    "that drops no link gives %s's own embedding",
    async (kind) => {
      const source = weighted(await sparseRing());
      scope(() => {
        const graph = uploaded(source);
        const architecture = { backbone: kind, width: 8, depth: 2 };
        const backbone = new Backbone(Parameters.fresh(new Random(1)), graph.features.width, architecture);
        const centres = Int32Array.of(5, 390, 77);
        const whole = backbone.forward(graph.features, graph.adjacency, Selection.of(centres, 400)).toArray();
        const { graph: sample, rows } = new Sampler(graph, 2, new Draws(1)).around(centres);
        expect(sample.nodeCount).toBeLessThan(100);
        const own = backbone.forward(sample.features, sample.adjacency, rows).toArray();
        expect(farthest(own, whole)).toBeLessThan(1e-5 * Math.max(1, ...whole));
      });
    },
  );

  test("that drops most links gives the right sums on average, and its size is bounded", () => {
    scope(() => {
      const graph = uploaded(syntheticLarge({ nodes: 1000, edges: 40_000, features: 3 }));
      const centres = Int32Array.of(0, 500);
      const sums = ({ adjacency, features }, rows) =>
        spmm(normalise(adjacency, "symmetric").selectRows(rows), features.dense()).toArray();
      const whole = sums(graph, Selection.of(centres, 1000));
      const sampler = new Sampler(graph, 1, new Draws(1));
      const draws = range(1500).map(() =>
        scope(() => {
          const { graph: sample, rows } = sampler.around(centres);
          expect(sample.nodeCount).toBeLessThanOrEqual(2 * 16 + 1);
          return sums(sample, rows);
        }),
      );
      const average = whole.map((_, at) => draws.reduce((total, draw) => total + draw[at], 0) / draws.length);
      expect(farthest(draws[0], whole)).toBeGreaterThan(0.1);
      expect(farthest(average, whole)).toBeLessThan(0.03);
    });
  });
});

describe("a sampled run", () => {
  const nodes = changed(people(2400), (_, id) => ({ id }));
  const edges = randomPairs(2400, 30_000, 1).filter(
    ([a, b], at) => at % 3 === 0 || nodes[a].label === nodes[b].label,
  );
  const run = async (rows, options) =>
    train(
      await createGraph({ nodes: rows, edges, id: "id", label: "label", sensitive: "group", split: "part" }),
      {
        sampling: "on",
        epochs: 20,
        pretrainEpochs: 3,
        maxGap: 1,
        threads: 1,
        ...options,
      },
    );

  test.each([
    ["the default model", { methodOptions: { links: "graph" } }],
    ["FPrompt alone", { methodOptions: { table: false, lambda1: 0.2 } }],
    ["gnn", { method: "gnn" }],
  ])(
    "of %s learns, repeats without the test labels, and scores as its saved model does",
    async (_, options) => {
      const device = openDevice({ threads: 1 });
      const before = device.memory().liveBytes;
      const { model, predictions, test: metrics } = await run(nodes, options);
      expect(device.memory().liveBytes).toBe(before);
      expect(metrics.auc).toBeGreaterThan(0.85);
      expect((await model.predict({ nodes, edges })).scores).toEqual(predictions.scores);

      const flipped = changed(nodes, ({ label, part }) => ({ label: part === "test" ? 1 - label : label }));
      expect((await run(flipped, options)).predictions.scores).toEqual(predictions.scores);
      expect((await run(nodes, { ...options, sampling: "auto" })).predictions.scores).not.toEqual(
        predictions.scores,
      );
    },
  );

  test("of a method that cannot be sampled takes whole-graph steps", async () => {
    const options = { methodOptions: { table: false, epsilon: 0.6 }, pretrainEpochs: 0 };
    const whole = await run(nodes, { ...options, sampling: "off" });
    expect((await run(nodes, options)).predictions.scores).toEqual(whole.predictions.scores);
  });
});

describe("a large graph", () => {
  test.each([
    ["plain", (source) => source],
    ["weighted", weighted],
  ])("has the same %s link means by block, and for one node", (_, change) => {
    scope(() => {
      // Some nodes have no link.
      const graph = uploaded(change(syntheticLarge({ nodes: 20_000, edges: 19_000, features: 3 })));
      const features = graph.features.dense();
      const nodes = everyRow(graph.nodeCount).filter((node) => node % 200 === 0);
      const whole = hopMeans(graph, features, Selection.of(nodes, graph.nodeCount)).toArray();
      expect(farthest(hopMeansByBlock(graph, features)(nodes).toArray(), whole)).toBeLessThan(1e-5);
      const sumsOf = (weights) => matmul(weights, features, { transposeA: true });
      const singly = [...nodes].flatMap((node) => [...hopMeansOfOne(graph, node, sumsOf).toArray()]);
      expect(farthest(singly, whole)).toBeLessThan(1e-5);
    });
  });

  test("is scored in blocks as it would be whole, again after it is unloaded", async () => {
    const source = syntheticLending({ nodes: 3000 });
    const { model, predictions } = await train(source, {
      methodOptions: { links: "graph" },
      epochs: 10,
      maxGap: 1,
    });
    const { blueprint, weights, encoding } = model.state;
    scope(() => {
      const graph = Object.assign(uploadGraph(source, encoding), { isLarge: true });
      const scorer = Scorer.restored(blueprint, weights);
      const inBlocks = scorer.probabilities(graph);
      const scores = graph.order.restore(inBlocks, 2).filter((_, at) => at % 2 === 1);
      expect(farthest(scores, predictions.scores)).toBeLessThan(1e-5);
      graph.unload();
      const some = Int32Array.of(2999, 4, 1500);
      expect(scorer.probabilities(graph, Selection.of(some, 3000))).toEqual(pickRows(inBlocks, some, 2));
    });
  });

  test("whose cells are encoded as they are read has the same features, positions and far values", () => {
    const source = syntheticLending({ nodes: 9000 });
    const encoding = encodingOf(source);
    (source.features[0] as { values: Float32Array }).values[8000] = 1e12;
    scope(() => {
      const kept = uploadGraph(source, encoding);
      const lazy = new DeviceGraph({
        ids: source.ids,
        links: source.links,
        encoding,
        cells: rowEncoder(source, encoding),
      });
      const nodes = Int32Array.of(8999, 3, 4500);
      expect(farthest(lazy.features.dense().toArray(), kept.features.dense().toArray())).toBe(0);
      expect(positionsOf(lazy, nodes).toArray()).toEqual(positionsOf(kept, nodes).toArray());
      expect([...lazy.far]).toEqual([[8000, ["income"]]]);
    });
  });
});
