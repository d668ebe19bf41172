// The backbone and a linear head, trained together from scratch on the labels.
import { Adam, type Selection } from "../autograd/index.ts";
import { Linear } from "../nn/index.ts";
import { backboneOf, type DeviceGraph, defineMethod, taskLoss } from "../training/index.ts";
import { dropoutOf, dropoutOptions, NO_DROPOUT } from "./dropout.ts";

export const gnn = defineMethod({
  name: "gnn",
  options: dropoutOptions,
  defaults: { learningRate: 0.01, weightDecay: 5e-4 },
  create(setup) {
    const { parameters, options, settings, classCount } = setup;
    const backbone = backboneOf(setup, { frozen: false });
    const head = new Linear(parameters.at("head"), backbone.width, classCount);
    const logits = ({ features, adjacency }: DeviceGraph, rows?: Selection, dropout = NO_DROPOUT) =>
      head.forward(backbone.forward(dropout.input(features), adjacency, rows, dropout.hidden));
    return {
      logits,
      trainer(task) {
        const dropout = dropoutOf(options, task.random);
        const adam = new Adam(parameters.trainable(), settings);
        return () => adam.minimise(() => taskLoss(logits(task.graph, task.train.rows, dropout), task));
      },
    };
  },
});
