import { expect, test } from "vitest";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { train } from "../../src/study/train.ts";

const graph = syntheticLending({ nodes: 300 });
const QUICK = { epochs: 4, pretrainEpochs: 2, threads: 1 };
const OTHER = {
  backbone: "sage",
  depth: 3,
  width: 7,
  slope: 0.5,
  lastSlope: 0.5,
  skip: false,
  learningRate: 0.1,
  pretrain: "grace",
  gapWeight: 9,
} as const;

test.each([
  ["fprompt", { links: "means" }],
  ["fairvgnn", {}],
  ["fairglite", {}],
  ["mlp", {}],
  ["graphpar", {}],
] as const)("what a result of %s leaves out changes no score", async (method, methodOptions) => {
  const usual = await train(graph, { ...QUICK, method, methodOptions });
  const unlisted = Object.fromEntries(Object.entries(OTHER).filter(([name]) => !(name in usual.config)));
  expect(unlisted).toHaveProperty(method === "graphpar" ? "skip" : "backbone");
  const changed = await train(graph, { ...QUICK, ...unlisted, method, methodOptions });
  expect(changed.predictions).toEqual(usual.predictions);
});
