// FairGLite (Wang et al. 2025), for graphs where few nodes' groups are known. The encoder is the one in the
// paper's appendix. The exact losses are our reconstruction: see docs/limited-groups.md.
import { z } from "zod";
import { gather, type Selection, weightedSum } from "../../autograd/index.ts";
import { Linear } from "../../nn/index.ts";
import { type DeviceGraph, defineMethod, taskLoss } from "../../training/index.ts";
import { adamWithRidge, dropoutOf, SCRATCH_SETTINGS } from "../from-scratch.ts";
import { testDisparity } from "./disparity.ts";
import { MaskedEncoder } from "./encoder.ts";
import { fairnessLoss } from "./fairness.ts";
import { reconstructionLoss } from "./reconstruction.ts";

const weight = z.number().min(0);

const options = z.strictObject({
  ...SCRATCH_SETTINGS.options.shape,
  dropout: SCRATCH_SETTINGS.options.shape.dropout.default(0),
  a: weight.default(0.1).describe("weight of the graph's reconstruction; 0 is the ablation NG"),
  b: weight.default(10).describe("weight of the MMD between the groups; 0 is the ablation NF"),
  confidence: z
    .boolean()
    .default(true)
    .describe("weigh estimated groups by confidence; false is the ablation NA"),
  tau: z
    .number()
    .min(0)
    .max(1)
    .default(0.5)
    .describe("τ, the least confidence at which an estimated group is used"),
  xi: weight.default(1).describe("ξ, how much of its own embedding a node keeps in each layer"),
});

export const fairglite = defineMethod({
  name: "fairglite",
  ignores: () => ["backbone", "slope", "lastSlope", "skip"],
  options,
  defaults: { ...SCRATCH_SETTINGS.defaults, width: 16, epochs: 300 },
  fair: true,
  fairnessWeight: { name: "b", values: [0, 1, 3, 10, 30] },
  searchSpace: { a: [0, 0.1, 1], b: [1, 3, 10, 20], tau: [0.5, 0.7, 0.9] },
  create(setup) {
    const { parameters, options, settings, featureCount, classCount } = setup;
    const encoder = new MaskedEncoder(parameters.at("encoder"), featureCount, settings, options.xi);
    const head = new Linear(parameters.at("head"), settings.width, classCount);
    const embed = ({ features, adjacency }: DeviceGraph, rows?: Selection) =>
      encoder.forward(features, adjacency, rows);
    return {
      logits: (graph, rows) => head.forward(embed(graph, rows)),
      embed,
      diagnostics: (examination) => testDisparity(embed(examination.graph), examination),
      trainer(task) {
        const { graph, train } = task;
        const reconstruction = reconstructionLoss(task);
        const fairness = fairnessLoss(task, options);
        const adam = adamWithRidge(setup, task);
        const dropout = dropoutOf(setup, task.random);
        return () =>
          adam.minimise(() => {
            const embedding = embed(graph);
            // Dropout would blur the groups' difference, which prediction then sees in full.
            const dropped = dropout.input(graph.features);
            const forTask =
              dropped === graph.features
                ? gather(embedding, train.rows)
                : encoder.forward(dropped, graph.adjacency, train.rows);
            return weightedSum(
              taskLoss(head.forward(dropout.hidden(forTask)), task),
              [options.a, () => reconstruction(embedding)],
              [options.b, () => fairness(embedding)],
            );
          });
      },
    };
  },
});
