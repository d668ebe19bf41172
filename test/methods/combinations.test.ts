// Every backbone with every strategy and every method that starts from one. The tables say which there are.
import { describe, expect, test } from "vitest";
import { syntheticLending } from "../../src/data/index.ts";
import { METHODS } from "../../src/methods/index.ts";
import { BACKBONES } from "../../src/nn/index.ts";
import { STRATEGIES } from "../../src/pretrain/index.ts";
import { evaluateRun } from "../../src/study/evaluation.ts";
import { fitRecipe } from "../../src/study/fit-recipe.ts";
import { resolveRecipe } from "../../src/study/recipe.ts";
import { Run } from "../../src/study/run.ts";

const graph = syntheticLending({ nodes: 400 });
const methods = Object.values(METHODS).filter((method) => method.pretrained);
const short = { pretrainEpochs: 10, epochs: 30, learningRate: 0.02, gapWeight: 0 };

describe.each(Object.keys(BACKBONES))("%s", (backbone) => {
  test.each(Object.keys(STRATEGIES))("pre-trained by %s serves every method", async (pretrain) => {
    const device = await Run.with(graph, { seed: 0, device: "cpu", threads: 1 }, async (run) => {
      for (const method of methods) {
        const trained = await fitRecipe(run, resolveRecipe({ ...short, backbone, pretrain, method }));
        expect((await evaluateRun(run, trained)).result.test.auc, method.name).toBeGreaterThan(0.6);
      }
      return run.device;
    });
    expect(device.memory().liveBytes).toBe(0);
  });
});
