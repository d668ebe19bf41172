// The frozen backbone with the shared adapter: FPrompt's unmitigated twin.
import { Adam, type Selection } from "../autograd/index.ts";
import { Adapter, backboneOf, type DeviceGraph, defineMethod, taskLoss } from "../training/index.ts";

export const adapter = defineMethod({
  name: "adapter",
  pretrained: true,
  create(setup) {
    const head = new Adapter(setup, backboneOf(setup, { frozen: true }));
    const logits = (graph: DeviceGraph, rows?: Selection) =>
      head.classify(setup.cache.memo([graph, rows], () => head.embed(graph.features, graph.adjacency, rows)));
    return {
      logits,
      trainer(task) {
        const { graph, train } = task;
        head.standardiseOn(graph.features, graph.adjacency, train.rows);
        const adam = new Adam(setup.parameters.trainable(), setup.settings);
        return () => adam.minimise(() => taskLoss(logits(graph, train.rows), task));
      },
    };
  },
});
