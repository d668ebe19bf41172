// What is particular to threshold, fairgnn, nifty and fairvgnn, and the limits that they share with graphpar.
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../src/arrays.ts";
import type { Graph } from "../../src/data/graph.ts";
import { drawSplit, syntheticLending } from "../../src/data/index.ts";
import { train } from "../../src/study/train.ts";

const drawn = syntheticLending({ nodes: 6000 });
const graph = { ...drawn, split: drawSplit(drawn, 0) };
const short = { pretrainEpochs: 20, epochs: 150, width: 16, threads: 1 };

function withGroups(names: string[], codes: Int32Array): Graph {
  const groups = { names, codes };
  return { ...graph, groups, sensitiveFeatures: [{ kind: "category", name: "group", ...groups }] };
}

const thirdOf = (codes: Int32Array) => codes.map((code, row) => (code === 1 && row % 2 === 0 ? 2 : code));
const threeGroups = withGroups(["A", "B", "C"], thirdOf(graph.groups.codes));
const threeClasses = {
  ...graph,
  labels: { names: ["no", "yes", "early"], codes: thirdOf(graph.labels.codes), favourable: 1 },
};

// Both sides pick their epoch by the same rule, so that only the method's own parts can narrow the gap.
test.each([
  ["graphpar", { epsilon: 0, draws: 1 }, { variant: "randat", epsilon: 3, draws: 2 }],
  ["graphpar", { epsilon: 0, draws: 1 }, { variant: "minmax", draws: 4 }],
  ["fairgnn", { alpha: 0, beta: 0 }, { beta: 0 }],
  ["fairgnn", { alpha: 0, beta: 0 }, { alpha: 0, beta: 1 }],
  ["nifty", { lambda: 0, flip: false }, {}],
  ["fairvgnn", { generatorSteps: 0, clamp: "none" }, {}],
])("%s narrows the parity gap of %j with %j", async (method, off, on) => {
  const run = (methodOptions) => train(graph, { ...short, method, methodOptions });
  const [twin, fair] = [(await run(off)).test, (await run(on)).test];
  expect(fair.statisticalParity).toBeLessThan(0.8 * twin.statisticalParity);
  // The same decision for everyone has no gap either, and scores 0.5 here.
  expect(fair.balancedAccuracy).toBeGreaterThan(0.6);
});

describe("more than two", () => {
  test.each(["graphpar", "fairgnn", "nifty", "fairvgnn"])("groups are refused by %s", async (method) => {
    await expect(train(threeGroups, { method })).rejects.toThrow(
      `${method} is defined for two groups, and ${graph.name} has 3`,
    );
  });

  test.each(["threshold", "fairgnn"])("classes are refused by %s", async (method) => {
    await expect(train(threeClasses, { method })).rejects.toThrow(/two classes, .* has 3 .*`positive`/);
  });

  test.each(["graphpar", "nifty", "fairvgnn"])("classes are learned by %s", async (method) => {
    expect((await train(threeClasses, { ...short, epochs: 20, method })).test.auc).toBeGreaterThan(0.6);
  });
});

describe("threshold", () => {
  test.each([
    ["parity", "statisticalParity"],
    ["opportunity", "equalOpportunity"],
  ])("equalises %s among three groups", async (equalise, gap) => {
    const result = await train(threeGroups, {
      ...short,
      method: "threshold",
      methodOptions: { equalise },
      yardsticks: true,
    });
    const [twin] = result.yardsticks.adapter.runs;
    expect(twin.validation[gap]).toBeGreaterThan(0.15);
    expect(result.runs[0].validation[gap]).toBeLessThan(0.04);
    expect(result.test[gap]).toBeLessThan(twin.test[gap]);
    expect(result.test.balancedAccuracy).toBeGreaterThan(0.65);
  });

  test("gives a person of unknown group the adapter's score", async () => {
    const { model, predictions } = await train(graph, { ...short, method: "threshold" });
    const plain = (await train(graph, { ...short, method: "adapter" })).predictions;
    const { scores, notes } = await model.predict(
      withGroups(["A", "B"], graph.groups.codes.with(7, UNKNOWN)),
    );
    expect(predictions.scores[7]).not.toBe(plain.scores[7]);
    expect(scores).toEqual(predictions.scores.with(7, plain.scores[7]));
    expect(notes.join()).toMatch(/1 row in none of the model's groups/);
  });
});

test("fairgnn narrows the gap from 60 known groups", async () => {
  const run = (alpha) =>
    train(graph, {
      ...short,
      knownGroups: 60,
      // Both keep their last epoch, so that only the penalty on estimated groups can narrow the gap.
      validateEvery: short.epochs,
      method: "fairgnn",
      methodOptions: { alpha, beta: 0 },
    });
  const [twin, fair] = [(await run(0)).test, (await run(10)).test];
  expect(fair.statisticalParity).toBeLessThan(0.5 * twin.statisticalParity);
});

describe("nifty", () => {
  test("scores people much the same when their groups are swapped", async () => {
    const swapped = withGroups(
      ["A", "B"],
      graph.groups.codes.map((code) => 1 - code),
    );
    const meanChange = async (methodOptions) => {
      const { model, predictions } = await train(graph, {
        ...short,
        validateEvery: 100,
        method: "nifty",
        methodOptions,
      });
      const { scores } = await model.predict(swapped);
      return (
        scores.reduce((total, score, row) => total + Math.abs(score - predictions.scores[row]), 0) /
        scores.length
      );
    };
    expect(await meanChange({})).toBeLessThan(0.25 * (await meanChange({ flip: false })));
  });

  test("says so when the sensitive column is no feature", async () => {
    await expect(train(graph, { method: "nifty", sensitiveAsFeature: false })).rejects.toThrow(
      /`sensitiveAsFeature`/,
    );
  });
});

test("fairvgnn learns to mask the proxy for the group, and clamps its weights", async () => {
  const methodOptions = { adversaryRate: 0.01, keep: 0, clamp: 0.1 };
  const { model } = await train(graph, { ...short, validateEvery: 100, method: "fairvgnn", methodOptions });
  const { keepLogits, "encoder.weight": weight } = model.state.weights;
  const logitOf = (name) =>
    keepLogits.values[model.state.encoding.columns.findIndex((column) => column.name === name)];
  expect(logitOf("district_rent")).toBeLessThan(logitOf("late_payments"));
  expect(Math.max(...weight.values.map(Math.abs))).toBeLessThanOrEqual(0.1);
});
