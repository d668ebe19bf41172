// GPF-plus (Fang et al. 2023): a frozen backbone reads x + softmax(xA + b)P, each node's own mixture of tokens.
import { z } from "zod";
import { LearnablePrompts } from "../fprompt/index.ts";
import { defineMethod } from "../training/index.ts";
import { tuningHead } from "./head-tuning.ts";

export const gpfPlus = defineMethod({
  name: "gpf-plus",
  options: z.strictObject({
    tokens: z.int().min(1).max(1024).default(20).describe("number of prompt tokens"),
  }),
  pretrained: true,
  searchSpace: { tokens: [5, 10, 20], learningRate: [0.001, 0.005, 0.02], weightDecay: [1e-5, 1e-3] },
  create(setup) {
    const { parameters, options, featureCount } = setup;
    const prompts = new LearnablePrompts(parameters.at("prompts"), options.tokens, featureCount, {
      biased: true,
      keyBound: 1 / Math.sqrt(featureCount),
    });
    return tuningHead(setup, { frozen: true, input: (graph) => prompts.apply(graph.features) });
  },
});
