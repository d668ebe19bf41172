// A new method on the public engine, compared with two built-in ones: npx tsx examples/new-method.ts
//
// It tunes an adapter on the frozen backbone, and pulls the groups' mean hidden values together.
import {
  backboneOf,
  compare,
  type DeviceGraph,
  defineMethod,
  formatComparison,
  syntheticLending,
  taskLoss,
} from "fprompt";
import { Adam, abs, concatenate, matmul, type Selection, sum, tensor, weightedSum } from "fprompt/autograd";
import { Linear } from "fprompt/nn";
import { z } from "zod";

const meanMatching = defineMethod({
  name: "mean-matching",
  options: z.strictObject({ pull: z.number().min(0).default(0.3) }),
  searchSpace: { pull: [0.03, 0.1, 0.3, 1], learningRate: [0.001, 0.005, 0.02] },
  pretrained: true,
  fair: true,
  create(setup) {
    const { parameters, options, settings, featureCount, classCount, groupCount } = setup;
    const backbone = backboneOf(setup, { frozen: true });
    const first = new Linear(parameters.at("first"), backbone.width + featureCount, 16);
    const head = new Linear(parameters.at("head"), 16, classCount);
    const hidden = ({ features, adjacency }: DeviceGraph, rows?: Selection) =>
      first.forward(
        concatenate([backbone.forward(features, adjacency, rows), features.at(rows).dense()], -1),
        0.01,
      );
    return {
      logits: (graph, rows) => head.forward(hidden(graph, rows)),
      trainer(task) {
        // Row g of `contrast` takes group g's mean minus everyone's. Only training nodes' groups are at hand.
        const { groups, rows } = task.train;
        const weights = Array.from({ length: groupCount }, (_, group) => {
          const size = groups.filter((own) => own === group).length;
          return Array.from(groups, (own) => (own === group ? 1 / size : 0) - 1 / groups.length);
        });
        const contrast = tensor(weights.flat(), [groupCount, groups.length]);
        const adam = new Adam(parameters.trainable(), settings);
        return () =>
          adam.minimise(() => {
            const values = hidden(task.graph, rows);
            const spread = () => sum(abs(matmul(contrast, values)));
            return weightedSum(taskLoss(head.forward(values), task), [options.pull, spread]);
          });
      },
    };
  },
});

const result = await compare(syntheticLending(), { methods: ["adapter", meanMatching, "fprompt"], runs: 3 });
console.log(formatComparison(result));
