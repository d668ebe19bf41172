// The frozen backbone with the shared adapter: FPrompt's unmitigated twin.
import { Adam, type Selection } from "../autograd/index.ts";
import { Adapter, backboneOf, type DeviceGraph, defineMethod, taskLoss } from "../training/index.ts";

export const adapter = defineMethod({
  name: "adapter",
  pretrained: true,
  create(setup) {
    const head = new Adapter(setup, backboneOf(setup, { frozen: true }));
    const logits = ({ features, adjacency }: DeviceGraph, rows?: Selection) => {
      const embedding = setup.cache.memo([adjacency, rows], () => head.embed(features, adjacency, rows));
      return head.logits(features, adjacency, rows, embedding);
    };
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
