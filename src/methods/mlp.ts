// `gnn` without the graph: what a node's own features say alone.
import { DenseSignal, LEAKY_SLOPE, Mlp } from "../nn/index.ts";
import { defineMethod } from "../training/index.ts";
import { fromScratch, SCRATCH_SETTINGS } from "./from-scratch.ts";

export const mlp = defineMethod({
  name: "mlp",
  ignores: () => ["backbone", "slope", "lastSlope", "skip"],
  ...SCRATCH_SETTINGS,
  create(setup) {
    const { parameters, settings, featureCount, classCount } = setup;
    const hiddenWidths = new Array<number>(settings.depth).fill(settings.width);
    const { layers } = new Mlp(parameters.at("mlp"), [featureCount, ...hiddenWidths, classCount]);
    return fromScratch(setup, layers[settings.depth], ({ features }, rows, dropout) => {
      let signal = dropout.input(features.at(rows));
      for (const layer of layers.slice(0, -1)) {
        signal = new DenseSignal(dropout.hidden(layer.forward(signal, LEAKY_SLOPE)));
      }
      return signal.dense();
    });
  },
});
