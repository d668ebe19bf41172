// GraphPAR's certificate, against a fine sweep along the direction in float64.
import { expect, test } from "vitest";
import { Random, scope } from "../../src/autograd/index.ts";
import { rowsIn, syntheticLending } from "../../src/data/index.ts";
import { Draws } from "../../src/draws.ts";
import { Model } from "../../src/model/model.ts";
import { predictionsCsv } from "../../src/model/predictions-csv.ts";
import { Backbone, Parameters } from "../../src/nn/index.ts";
import { train } from "../../src/study/train.ts";
import { uploadGraph } from "../../src/training/upload.ts";

const graph = syntheticLending({ nodes: 200 });
const short = { method: "graphpar", pretrainEpochs: 10, epochs: 30, width: 16, threads: 1 } as const;

function embeddings({ blueprint, weights, encoding }) {
  const { featureCount, settings } = blueprint;
  return scope(() => {
    const { features, adjacency, order } = uploadGraph(graph, encoding);
    const backbone = new Backbone(
      Parameters.restored(new Random(0), weights).at("backbone"),
      featureCount,
      settings,
    );
    return order.restore(backbone.forward(features, adjacency).toArray(), settings.width);
  });
}

function decisionAt({ weights, blueprint }, h: number[], t: number): boolean {
  const valuesOf = (name) => weights[name].values;
  const linear = (name, x) => {
    const [weight, bias] = [valuesOf(`${name}.weight`), valuesOf(`${name}.bias`)];
    return Array.from(bias, (own: number, j) =>
      x.reduce((sum, value, i) => sum + value * weight[i * bias.length + j], own),
    );
  };
  const [direction, mean, variance, scale, shift] = [
    "direction",
    "norm.mean",
    "norm.variance",
    "norm.scale",
    "norm.shift",
  ].map(valuesOf);
  const hidden = linear(
    "adapter.0",
    h.map((value, i) => value + t * direction[i]),
  ).map((x) => Math.max(x, 0.01 * x));
  const adapted = linear("adapter.1", hidden).map(
    (x, i) => ((x - mean[i]) * scale[i]) / Math.sqrt(variance[i] + 1e-5) + shift[i],
  );
  const [no, yes] = linear("head", adapted).map((logit, i) => logit + valuesOf("priorShift")[i]);
  return 1 / (1 + Math.exp(no - yes)) >= blueprint.threshold;
}

test("holds exactly where no move changes the decision, also where both ends agree", async () => {
  const epsilon = 3;
  const { state: trained } = (await train(graph, { ...short, methodOptions: { epsilon } })).model;
  // Random weights bend the logit far more than trained ones, which are flat along the direction.
  const random = new Draws(2, "bent");
  const bent = ["adapter.0.weight", "adapter.0.bias", "adapter.1.weight", "direction"].map((name) => {
    const { shape, values } = trained.weights[name];
    return [name, { shape, values: values.map(() => 0.3 * random.normal()) }];
  });
  const weights = { ...trained.weights, ...Object.fromEntries(bent) };
  const [below, above] = (await new Model({ ...trained, weights }).predict(graph)).scores
    .sort()
    .subarray(100);
  const state = { ...trained, weights, blueprint: { ...trained.blueprint, threshold: (below + above) / 2 } };

  const all = embeddings(state);
  /** Whether the row keeps its decision, at even steps from −ε to ε. */
  const holds = (row: number, steps: number) => {
    const h = [...all.subarray(row * short.width, (row + 1) * short.width)];
    const own = decisionAt(state, h, 0);
    const moves = Array.from({ length: steps + 1 }, (_, i) => epsilon * ((2 * i) / steps - 1));
    return moves.every((t) => decisionAt(state, h, t) === own);
  };
  const { certified } = await new Model(state).predict(graph, { certify: true });
  const rows = [...certified.keys()];
  const [proved, unproved] = [1, 0].map((flag) => rows.filter((row) => certified[row] === flag));
  expect(proved.length).toBeGreaterThan(20);
  expect(proved.filter((row) => !holds(row, 300))).toEqual([]);
  // A decision can turn for a stretch far shorter than a coarse sweep's step.
  expect(unproved.filter((row) => holds(row, 30) && holds(row, 30_000))).toEqual([]);
  expect(unproved.some((row) => holds(row, 1))).toBe(true);
});

test("is counted on the test nodes, and written beside each decision", async () => {
  const { model, runs, split } = await train(graph, short);
  const predictions = await model.predict(graph, { certify: true });
  const onTest = [...rowsIn(split, "test")].map((row) => predictions.certified[row]);
  expect(runs[0].diagnostics.certifiedShare).toBe(onTest.filter(Boolean).length / onTest.length);
  expect(predictionsCsv(predictions)).toMatch(/^id,score,prediction,certified\s+0,[\d.]+,(yes|no),[01]\s/);
});

test("is refused by a method that has none", async () => {
  const { model, runs } = await train(graph, { method: "constant" });
  expect(runs[0].diagnostics).not.toHaveProperty("certifiedShare");
  await expect(model.predict(graph, { certify: true })).rejects.toThrow("constant gives no certificate");
});
