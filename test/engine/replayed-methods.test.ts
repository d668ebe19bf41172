// Every method and pre-training strategy learns the same bits from replayed steps as from eager ones.
import { expect, test, vi } from "vitest";
import { Device } from "../../src/autograd/device.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { METHODS } from "../../src/methods/index.ts";
import { train } from "../../src/study/train.ts";

const graph = syntheticLending({ nodes: 1500 });
const replay = vi.spyOn(Device.prototype, "replay");

/** Its steps take turns among sets of pairs, which a recording cannot see. The constant takes no steps. */
const NEVER_REPLAYED = ["fairglite", "constant"];

test.each([
  ...Object.keys(METHODS).map((method) => ({ method })),
  { method: "graphpar", methodOptions: { variant: "minmax" } },
  { method: "finetune", backbone: "gat", pretrain: "grace" },
  { method: "gpf", backbone: "gin", pretrain: "simgrace" },
  { preset: "paper", backbone: "sage" },
])("%j", async (recipe) => {
  const options = { width: 16, pretrainEpochs: recipe.backbone ? 5 : 0, epochs: 6, threads: 2, ...recipe };
  const scores = async () => (await train(graph, options)).predictions.scores;
  replay.mockClear();
  const replayed = await scores();
  expect(replay.mock.calls.length > (recipe.backbone ? 3 : 0)).toBe(!NEVER_REPLAYED.includes(recipe.method));

  const refusal = vi.spyOn(Device.prototype, "record").mockReturnValue(0);
  const eager = await scores().finally(() => refusal.mockRestore());
  expect(replayed).toEqual(eager);
});
