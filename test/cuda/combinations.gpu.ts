// Every backbone with every strategy on CUDA. The methods take turns, so that each runs at least once.
import { test } from "vitest";
import { syntheticLending, train } from "../../src/index.ts";
import { METHODS } from "../../src/methods/index.ts";
import { BACKBONES } from "../../src/nn/index.ts";
import { STRATEGIES } from "../../src/pretrain/index.ts";
import { expectClose } from "../support/close.ts";
import { range } from "../support/matrices.ts";

const graph = syntheticLending({ nodes: 120 });
const SHORT = { seed: 3, width: 8, pretrainEpochs: 2, epochs: 2 };

const pairs = Object.keys(BACKBONES).flatMap((backbone) =>
  Object.keys(STRATEGIES).map((pretrain) => ({ backbone, pretrain })),
);
const methods = Object.keys(METHODS).filter((name) => METHODS[name].pretrained);
const cases = range(Math.max(pairs.length, methods.length)).map((i) => ({
  ...pairs[i % pairs.length],
  method: methods[i % methods.length],
}));

test.each(cases)("$backbone, $pretrain and $method score as on the CPU", async (choice) => {
  const scores = async (device) => (await train(graph, { ...SHORT, ...choice, device })).predictions.scores;
  expectClose(await scores("cuda"), await scores("cpu"), 1e-4);
});
