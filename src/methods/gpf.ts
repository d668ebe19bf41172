// GPF (Fang et al. 2023): a frozen backbone reads x + p, with one learned prompt p for all nodes.
import { full } from "../autograd/index.ts";
import { ConstantSignal, DenseSignal, Prompted, zero } from "../nn/index.ts";
import { type DeviceGraph, defineMethod } from "../training/index.ts";
import { tuningHead } from "./head-tuning.ts";

export const gpf = defineMethod({
  name: "gpf",
  pretrained: true,
  create(setup) {
    const prompt = setup.parameters.weight("prompt", [1, setup.featureCount], zero);
    const ones = (graph: DeviceGraph) =>
      setup.cache.memo(
        [graph],
        () => new ConstantSignal(() => new DenseSignal(full([graph.nodeCount, 1], 1))),
      );
    return tuningHead(setup, {
      frozen: true,
      input: (graph) => new Prompted(graph.features, ones(graph), prompt),
    });
  },
});
