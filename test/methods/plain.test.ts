// The methods with no fairness aim.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Random, scope, tensor } from "../../src/autograd/index.ts";
import { drawSplit } from "../../src/data/index.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { loadModel } from "../../src/model/model.ts";
import { DenseSignal, featureSignal, Parameters } from "../../src/nn/index.ts";
import { fitRecipe } from "../../src/study/fit-recipe.ts";
import { resolveRecipe } from "../../src/study/recipe.ts";
import { Run } from "../../src/study/run.ts";
import { train } from "../../src/study/train.ts";
import { Adapter, backboneOf } from "../../src/training/index.ts";
import { Scorer } from "../../src/training/scorer.ts";
import { expectClose } from "../support/close.ts";
import { dot, product, range, softmaxOf, toRows, total } from "../support/matrices.ts";
import { scratchFolder } from "../support/scratch.ts";

const lending = syntheticLending({ nodes: 400 });
const graph = { ...lending, split: drawSplit(lending, 0) };
const QUICK = { pretrainEpochs: 10, epochs: 30, threads: 1 };
const scoresOf = async (source, options) =>
  (await train(source, { ...QUICK, ...options })).predictions.scores;

describe.each(["mlp", "gnn", "finetune", "gpf", "gpf-plus", "graphprompt"] as const)("%s", (method) => {
  test("reads no test label and no group", async () => {
    const flip = (code, row) => (graph.split[row] === 2 ? 1 - code : code);
    const labels = { ...graph.labels, codes: graph.labels.codes.map(flip) };
    const blind = { ...graph, labels, groups: undefined, sensitiveFeatures: [] };
    expect(await scoresOf(blind, { method })).toEqual(await scoresOf(graph, { method }));
  });

  test("learns, and predicts the same once saved", async () => {
    const { model, predictions, test: metrics } = await train(graph, { ...QUICK, method, backbone: "gat" });
    expect(metrics.auc).toBeGreaterThan(0.6);
    const path = join(scratchFolder(), "model.safetensors");
    await model.save(path);
    expect((await (await loadModel(path)).predict(graph)).scores).toEqual(predictions.scores);
  });
});

test("mlp alone ignores the edges", async () => {
  const links = { rowStart: new Int32Array(graph.nodeCount + 1), neighbours: new Int32Array() };
  const change = async (method) => {
    // Without dropout, whose draws follow the order of the nodes, and that order follows the edges.
    const options = { method, methodOptions: { dropout: 0 } };
    const [linked, apart] = [await scoresOf(graph, options), await scoresOf({ ...graph, links }, options)];
    return Math.max(...linked.map((score, row) => Math.abs(score - apart[row])));
  };
  expect(await change("mlp")).toBeLessThan(1e-4);
  expect(await change("gnn")).toBeGreaterThan(0.1);
});

test("only finetune changes the pre-trained backbone", () =>
  Run.with(graph, { seed: 0, device: "cpu" }, async (run) => {
    const weightOf = async (method) =>
      (await fitRecipe(run, resolveRecipe({ ...QUICK, method }))).weights["backbone.0.weight"];
    const pretrained = await weightOf("adapter");
    for (const method of ["gpf", "gpf-plus", "graphprompt"])
      expect(await weightOf(method)).toEqual(pretrained);
    expect(await weightOf("finetune")).not.toEqual(pretrained);
  }));

/** Trains a method, and compares its logits with those that `formula` builds from its weights. */
function expectFormula(method, formula) {
  return Run.with(graph, { seed: 0, device: "cpu" }, async (run) => {
    const recipe = resolveRecipe({ ...QUICK, method });
    const { blueprint, weights } = await fitRecipe(run, recipe);
    const { task } = run.prepare(recipe);
    scope(() => {
      const setup = { ...blueprint, parameters: Parameters.restored(new Random(0), weights) };
      const values = (name) => Array.from(weights[name].values);
      const expected = formula({ setup, backbone: backboneOf(setup, { frozen: true }), values, ...task });
      expectClose(Scorer.restored(blueprint, weights).network.logits(task.graph).toArray(), expected, 1e-4);
    }, run.device);
  });
}

const rowsOf = (matrix) => toRows(Array.from(matrix.toArray()), matrix.width);

const PROMPTS = {
  gpf: (_, values) => values("prompt"),
  "gpf-plus"(x, values) {
    const scores = product(x, values("prompts.keys"), [1, 20, x.length]);
    const mixture = softmaxOf(scores.map((score, token) => score + values("prompts.bias")[token]));
    return product(mixture, values("prompts.tokens"), [1, x.length, 20]);
  },
};

test.each(Object.keys(PROMPTS))("%s adds its trained prompt to the features", (method) =>
  expectFormula(method, ({ setup, backbone, values, graph: { features, adjacency, nodeCount } }) => {
    const prompted = rowsOf(features.dense()).flatMap((x) => {
      const prompt = PROMPTS[method](x, values);
      expect(dot(prompt, prompt)).toBeGreaterThan(0);
      return x.map((value, column) => value + prompt[column]);
    });
    const input = new DenseSignal(tensor(prompted, [nodeCount, features.width]));
    return new Adapter(setup, backbone).logits(input, adjacency).toArray();
  }),
);

test("graphprompt compares each prompted neighbourhood with the training nodes' class means", () =>
  expectFormula("graphprompt", ({ backbone, values, train, graph: { features, adjacency } }) => {
    const meanOf = (rows) => rows[0].map((_, k) => total(rows.map((row) => row[k])) / rows.length);
    const prompt = values("prompt");
    const prompted = rowsOf(backbone.forward(features, adjacency)).map((h) =>
      h.map((value, k) => value * prompt[k]),
    );
    const { rowStart, columns } = adjacency.pattern.toCsr();
    const readouts = prompted.map((_, node) =>
      meanOf([...columns.subarray(rowStart[node], rowStart[node + 1])].map((other) => prompted[other])),
    );
    const prototypes = range(2).map((label) =>
      meanOf([...train.nodes].filter((_, row) => train.labels[row] === label).map((node) => readouts[node])),
    );
    expect(new Set(prompt).size).toBeGreaterThan(1);
    return readouts.flatMap((e) => prototypes.map((p) => dot(e, p) / Math.sqrt(dot(e, e) * dot(p, p)) / 0.1));
  }));

test.each([
  ["sparse", 0.1],
  ["dense", 1],
])("input dropout drops single cells of a %s table, and keeps the mean", (_, density) => {
  scope(() => {
    const cells = new Random(1).bernoulli([1000, 40], density).toArray();
    const values = density === 1 ? cells.map((_, cell) => 1 + (cell % 7)) : cells;
    const dropped = featureSignal(values, 40).dropout(new Random(2), 0.75).dense().toArray();
    const factors = range(values.length).flatMap((cell) =>
      values[cell] ? dropped[cell] / values[cell] : [],
    );
    expect(new Set(factors)).toEqual(new Set([0, 4]));
    expect(total(factors) / factors.length).toBeCloseTo(1, 1);
  });
});
