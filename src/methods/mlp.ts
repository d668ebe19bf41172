// `gnn` without the graph: what a node's own features say alone.
import { Adam, type Selection } from "../autograd/index.ts";
import { DenseSignal, LEAKY_SLOPE, Mlp, type Signal } from "../nn/index.ts";
import { type DeviceGraph, defineMethod, taskLoss } from "../training/index.ts";
import { dropoutOf, dropoutOptions, NO_DROPOUT } from "./dropout.ts";
import { gnn } from "./gnn.ts";

export const mlp = defineMethod({
  name: "mlp",
  options: dropoutOptions,
  defaults: gnn.defaults,
  create({ parameters, options, settings, featureCount, classCount }) {
    const hiddenWidths = new Array<number>(settings.depth).fill(settings.width);
    const { layers } = new Mlp(parameters.at("mlp"), [featureCount, ...hiddenWidths, classCount]);
    const logits = ({ features }: DeviceGraph, rows?: Selection, dropout = NO_DROPOUT) => {
      let signal: Signal = dropout.input(features.at(rows));
      for (const layer of layers.slice(0, -1)) {
        signal = new DenseSignal(dropout.hidden(layer.forward(signal, LEAKY_SLOPE)));
      }
      return layers[settings.depth].forward(signal);
    };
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
