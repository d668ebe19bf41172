// What holds for every method in the table: it learns, frees its memory, survives saving and never reads the test nodes.
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { Scope, scope } from "../../src/autograd/index.ts";
import { drawSplit, rowsIn, syntheticLending } from "../../src/data/index.ts";
import { Draws } from "../../src/draws.ts";
import { METHODS } from "../../src/methods/index.ts";
import { loadModel } from "../../src/model/model.ts";
import { measureReach } from "../../src/model/probe.ts";
import { resolveRecipe } from "../../src/study/recipe.ts";
import { Run } from "../../src/study/run.ts";
import { train } from "../../src/study/train.ts";
import { deviceOf } from "../../src/training/execution.ts";
import { startTraining } from "../../src/training/fit.ts";
import { Scorer } from "../../src/training/scorer.ts";
import { scratchFolder } from "../support/scratch.ts";

const drawn = syntheticLending({ nodes: 600 });
const graph = { ...drawn, split: drawSplit(drawn, 0) };
const testRows = rowsIn(graph.split, "test");
const oneThread = { device: "cpu", threads: 1 } as const;
const short = { pretrainEpochs: 20, epochs: 60, ...oneThread };

function scrambled(column, name: string) {
  const random = new Draws(1, name);
  const codes = column.codes.slice();
  for (const row of testRows) codes[row] = random.below(column.names.length);
  return { ...column, codes };
}

const otherLabels = { ...graph, labels: scrambled(graph.labels, "labels") };
const otherLabelsAndGroups = {
  ...otherLabels,
  groups: scrambled(graph.groups, "groups"),
  sensitiveFeatures: [scrambled(graph.sensitiveFeatures[0], "groups")],
};

function readsGroupsToPredict(options) {
  const recipe = resolveRecipe(options);
  return recipe.settings.sensitiveAsFeature || Boolean(recipe.method.needsGroupsToPredict?.(recipe.options));
}

test("only threshold and nifty read a person's group by default", () => {
  expect(Object.keys(METHODS).filter((method) => readsGroupsToPredict({ method }))).toEqual([
    "threshold",
    "nifty",
  ]);
});

describe.each(Object.keys(METHODS))("%s", (method) => {
  test.each([{}, { preset: "paper" }, { knownGroups: 100 }])(
    "gives the same scores when the test nodes are scrambled, with %j",
    async (variant) => {
      const options = { ...short, epochs: 20, method, ...variant };
      // With few known groups, those of the test nodes are hidden from every method.
      const keepsGroups = readsGroupsToPredict({ method, preset: variant.preset }) && !variant.knownGroups;
      const honest = await train(graph, options);
      const other = await train(keepsGroups ? otherLabels : otherLabelsAndGroups, options);
      expect(other.predictions.probabilities).toEqual(honest.predictions.probabilities);
      expect(other.test).not.toEqual(honest.test);
    },
  );

  test("learns, frees its memory, and predicts the same once saved", async () => {
    const { model, predictions, test } = await train(graph, { ...short, method });
    if (method === "constant") expect(test.auc).toBe(0.5);
    else expect(test.auc).toBeGreaterThan(0.65);

    const path = join(scratchFolder(), "model.safetensors");
    await model.save(path);
    const again = await (await loadModel(path)).predict(graph, oneThread);
    expect(again.probabilities).toEqual(predictions.probabilities);
    expect(deviceOf(oneThread).memory().liveBytes).toBe(0);
  });

  test("scores a node from its neighbourhood alone", async () => {
    const { blueprint, weights } = (await train(graph, { ...short, epochs: 10, method })).model.state;
    const reach = scope(() => measureReach(Scorer.restored(blueprint, weights), blueprint));
    expect(reach).toBeLessThanOrEqual(blueprint.settings.depth + 2);
  });

  test("steps without a trip to the host, and in level memory", () =>
    Run.with(graph, { seed: 0, ...oneThread }, async (run) => {
      // The table branch has a loop of its own, which test/fprompt/links.test.ts watches.
      const recipe = resolveRecipe({ method, methodOptions: method === "fprompt" ? { table: false } : {} });
      const [options] = recipe.method.candidates?.(recipe.options) ?? [recipe.options];
      const { blueprint, task } = run.prepare({ ...recipe, options });
      const owner = new Scope(run.device);
      const { step } = owner.run(() => startTraining(blueprint, task, {}));
      const bytesAfter = (steps: number) => {
        for (let i = 0; i < steps; i++) owner.keep(() => void step());
        return run.device.memory().liveBytes;
      };
      const warm = bytesAfter(3);
      const trips = [vi.spyOn(run.device, "download"), vi.spyOn(run.device, "upload")];
      try {
        expect(bytesAfter(10)).toBe(warm);
        for (const trip of trips) expect(trip).not.toHaveBeenCalled();
      } finally {
        vi.restoreAllMocks();
        owner.dispose();
      }
    }));
});
