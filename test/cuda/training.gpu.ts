// Infomax, then FPrompt, from start to finish on CUDA.
import { describe, expect, test } from "vitest";
import { openDevice } from "../../src/autograd/index.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { train } from "../../src/study/train.ts";
import { expectClose } from "../support/close.ts";
import { CUDA_DEVICES } from "../support/devices.ts";

const graph = syntheticLending({ nodes: 200 });
const SHORT = { seed: 3, width: 8, pretrainEpochs: 5, epochs: 5 };

describe.each(CUDA_DEVICES)("on $name", ({ options: { device, spmm } }) => {
  const onCuda = { device, spmm };

  test.each(["default", "paper"])("the %s preset scores as on the CPU", async (preset) => {
    const expected = await train(graph, { ...SHORT, preset });
    const result = await train(graph, { ...SHORT, preset, ...onCuda });
    expectClose(result.predictions.scores, expected.predictions.scores, 1e-4);
    expectClose((await expected.model.predict(graph, onCuda)).scores, expected.predictions.scores, 1e-5);
    expect(result.config.computedOn).toMatchObject(onCuda);
    expect(openDevice({ ...onCuda, threads: undefined }).memory()).toEqual({
      liveBytes: 0,
      reservedBytes: 0,
    });
  });
});

test("one seed gives the same bits", async () => {
  const scores = async () => (await train(graph, { ...SHORT, device: "cuda" })).predictions.scores;
  expect(await scores()).toEqual(await scores());
});
