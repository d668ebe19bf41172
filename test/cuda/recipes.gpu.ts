// Every method, backbone and pre-training strategy runs on CUDA, and its steps stay there.
import { expect, test, vi } from "vitest";
import { Device } from "../../src/autograd/device.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { METHODS } from "../../src/methods/index.ts";
import { BACKBONES } from "../../src/nn/backbone.ts";
import { STRATEGIES } from "../../src/pretrain/index.ts";
import { train } from "../../src/study/train.ts";
import { expectClose } from "../support/close.ts";
import "./steady-adam.ts";

const spies = ["upload", "download", "synchronize"].map((name) => vi.spyOn(Device.prototype, name));
const tripsSoFar = () => spies.reduce((total, spy) => total + spy.mock.calls.length, 0);

/** For each loop, how often each of its steps went to the host. */
const loops = vi.hoisted(() => []);

vi.mock("../../src/training/loop.ts", async (importOriginal) => {
  const original = await importOriginal();
  function runEpochs(loop) {
    const trips = [];
    loops.push(trips);
    const step = () => {
      const before = tripsSoFar();
      const loss = loop.step();
      trips.push(tripsSoFar() - before);
      return loss;
    };
    return original.runEpochs({ ...loop, step });
  }
  return { ...original, runEpochs };
});

const GRAPH_ALONE = { table: false, lambda1: 0.2, lambda2: 1, gapPenalty: 0.5, epsilon: 0.6 };
const graph = syntheticLending({ nodes: 200 });

test.each([
  ...Object.keys(METHODS).map((method) => ({ method })),
  ...Object.keys(BACKBONES).flatMap((backbone) =>
    Object.keys(STRATEGIES).map((pretrain) => ({ backbone, pretrain, methodOptions: GRAPH_ALONE })),
  ),
])("%j scores as on the CPU, and makes no trip to the host after a first step", async (recipe) => {
  const options = { seed: 3, width: 8, pretrainEpochs: 2, epochs: 2, ...recipe };
  const expected = await train(graph, options);
  loops.length = 0;
  const result = await train(graph, { ...options, device: "cuda" });
  expectClose(result.predictions.scores, expected.predictions.scores, 1e-4);

  // A first step may build a transpose, which is then kept.
  const laterSteps = loops.flatMap((trips) => trips.slice(1));
  expect(new Set(laterSteps)).toEqual(new Set([0]));
});
