// What must hold of any training run.
import { describe, expect, test } from "vitest";
import { openDevice, scope } from "../../src/autograd/index.ts";
import { drawSplit } from "../../src/data/index.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { Draws } from "../../src/draws.ts";
import { resolveRecipe } from "../../src/study/recipe.ts";
import { Run } from "../../src/study/run.ts";
import { train } from "../../src/study/train.ts";
import { startTraining } from "../../src/training/fit.ts";
import { expectLevel, heldMemory } from "../support/memory.ts";

const graph = syntheticLending({ nodes: 1200 });
const QUICK = { pretrainEpochs: 20, epochs: 40 };
const PROMPTS_ALONE = { table: false, lambda1: 0.2, lambda2: 1, gapPenalty: 0.5 };
const MASKED = { ...QUICK, methodOptions: { ...PROMPTS_ALONE, epsilon: 0.6 } };
const device = openDevice();
const scoresOf = async (source, options) => (await train(source, options)).predictions.scores;

function withTraining(options, body) {
  return Run.with(graph, { seed: 0, device: "cpu" }, async (run) => {
    const { task, blueprint } = run.prepare(resolveRecipe(options));
    scope(() => body(startTraining(blueprint, task, {}), task), run.device);
  });
}

describe("FPrompt", () => {
  test("a step changes the prompts and not the backbone", () =>
    withTraining(MASKED, ({ scorer, step }) => {
      const before = scorer.parameters.export();
      // The keys get a gradient only once the tokens have left zero.
      step();
      step();
      const after = scorer.parameters.export();
      const changed = Object.keys(before).filter(
        (name) => before[name].values.join() !== after[name].values.join(),
      );
      expect(changed).toEqual(expect.arrayContaining(["prompts.keys", "prompts.tokens", "adapter.0.weight"]));
      expect(Object.keys(before).filter((name) => name.startsWith("backbone."))).toHaveLength(4);
      expect(changed.filter((name) => name.startsWith("backbone."))).toEqual([]);
    }));

  test("the two views differ", async () => {
    const losses = [];
    for (const lambda2 of [0, 1]) {
      await withTraining({ methodOptions: { ...MASKED.methodOptions, lambda2 } }, ({ step }) =>
        losses.push(step().item()),
      );
    }
    expect(losses[1] - losses[0]).toBeGreaterThan(1e-4);
  });

  test("it narrows the parity gap of its unmitigated twin", async () => {
    const { summary, yardsticks } = await train(syntheticLending(), { runs: 2, yardsticks: true });
    expect(summary.statisticalParity.mean).toBeLessThan(
      yardsticks.adapter.summary.statisticalParity.mean / 2,
    );
    expect(summary.auc.mean).toBeGreaterThan(yardsticks.adapter.summary.auc.mean - 0.05);
  });

  test("deleting or flipping the sensitive column changes no score of a trained model", async () => {
    const { model, predictions, runs } = await train(graph, MASKED);
    expect(runs[0].diagnostics.homophilyAfterMask).toBeLessThan(runs[0].diagnostics.homophily);
    const flip = (column) => ({ ...column, codes: column.codes.map((code) => 1 - code) });
    const flipped = {
      ...graph,
      groups: flip(graph.groups),
      sensitiveFeatures: graph.sensitiveFeatures.map(flip),
    };
    const deleted = { ...graph, groups: undefined, sensitiveFeatures: [] };
    for (const changed of [flipped, deleted])
      expect((await model.predict(changed)).scores).toEqual(predictions.scores);
  });

  test("the group estimate copes with more columns than it solves for", async () => {
    const random = new Draws(1);
    const column = (name, shift) => ({
      kind: "number",
      name,
      values: Float32Array.from(graph.groups.codes, (group) => +(random.uniform() < 0.05 + shift * group)),
    });
    const features = [
      ...Array.from({ length: 600 }, (_, i) => column(`noise ${i}`, 0)),
      column("proxy", 0.9),
    ];
    const { runs } = await train({ ...graph, features }, { ...MASKED, epochs: 2 });
    expect(runs[0].diagnostics.maskEstimateBalancedAccuracy).toBeGreaterThan(0.6);
  });
});

describe("no leak from the test nodes", () => {
  const split = drawSplit(graph, 0);

  test("scrambling their labels and groups changes no score", async () => {
    const random = new Draws(3);
    const scramble = (column) => ({
      ...column,
      codes: column.codes.map((code, row) => (split[row] === 2 ? random.below(2) : code)),
    });
    const groups = scramble(graph.groups);
    const scrambled = {
      ...graph,
      split,
      labels: scramble(graph.labels),
      groups,
      sensitiveFeatures: graph.sensitiveFeatures.map(scramble),
    };
    expect(await scoresOf(scrambled, QUICK)).toEqual(await scoresOf({ ...graph, split }, QUICK));
  });

  test("random labels give an AUC near 0.5", async () => {
    const labels = { ...graph.labels, codes: new Draws(4).shuffle(graph.labels.codes.slice()) };
    const { summary } = await train({ ...graph, labels }, { ...QUICK, runs: 4 });
    expect(Math.abs(summary.auc.mean - 0.5)).toBeLessThan(0.06);
  });
});

describe("one seed gives the same bits", () => {
  // Large enough for every kernel to be cut into several tasks.
  const large = syntheticLending({ nodes: 12_000 });

  test("at any thread count, and when calls overlap", async () => {
    const alone = await scoresOf(large, { ...MASKED, threads: 1 });
    const overlapping = await Promise.all(
      [2, 2, 3].map((threads) => scoresOf(large, { ...MASKED, threads })),
    );
    for (const scores of overlapping) expect(scores).toEqual(alone);
    expect(await scoresOf(large, { ...MASKED, seed: 1 })).not.toEqual(alone);
  });

  test("from the settings that the result holds", async () => {
    const { config, predictions } = await train(graph, { ...QUICK, preset: "paper", seed: 7, width: 9 });
    const { computedOn, ...options } = JSON.parse(JSON.stringify(config));
    expect(computedOn.device).toBe("cpu");
    expect(await scoresOf(graph, options)).toEqual(predictions.scores);
  });
});

describe("a run that ends early frees its memory", () => {
  const expectFailure = async (options, message) => {
    await expect(train(graph, options)).rejects.toThrow(message);
    expect(device.memory()).toEqual({ liveBytes: 0, reservedBytes: 0 });
  };

  test("on abort", () => expectFailure({ pretrainEpochs: 1e9, signal: AbortSignal.timeout(50) }, /aborted/));

  test("on a throwing callback", () => {
    const onProgress = ({ stage }) => {
      if (stage === "fprompt") throw new Error("from the callback");
    };
    return expectFailure({ ...QUICK, onProgress }, "from the callback");
  });

  test("on a loss that turns NaN", () => expectFailure({ ...QUICK, learningRate: 1e30 }, /diverged/));
});

test("memory levels off over 10,000 steps", async () => {
  const samples = [];
  const onProgress = ({ stage, epoch }) => {
    if (stage === "fprompt" && epoch % 5000 === 0) samples.push(heldMemory());
  };
  await train(syntheticLending({ nodes: 200 }), {
    ...MASKED,
    epochs: 10_000,
    validateEvery: 100,
    patience: 100,
    onProgress,
  });
  const [middle, last] = samples;
  expect(middle.tensors.liveBytes).toBeGreaterThan(0);
  expectLevel(middle, last);
});

test.each([
  [{ epoch: 3 }, /Unrecognized key: "epoch"/],
  [{ epochs: 0 }, /Option `epochs`/],
  [{ method: "fprmpt" }, /Option `method`.*fprompt/],
  [{ methodOptions: { lambda3: 1 } }, /lambda3/],
])("the options %j are refused", (options, message) =>
  expect(train(graph, options)).rejects.toThrow(message),
);
