// The network of a method that trains the shared adapter, and whatever lies beneath it, on the labels alone.
import { Adam, replayable, type Selection } from "../autograd/index.ts";
import type { Signal } from "../nn/index.ts";
import {
  Adapter,
  backboneOf,
  type DeviceGraph,
  type Network,
  type Setup,
  taskLoss,
} from "../training/index.ts";

export interface BeneathHead {
  /** Whether the backbone stays as it was pre-trained. */
  frozen: boolean;
  /** What the backbone reads; by default the plain features. */
  input?: (graph: DeviceGraph) => Signal;
}

export function tuningHead(setup: Setup, { frozen, input }: BeneathHead): Network {
  const head = new Adapter(setup, backboneOf(setup, { frozen }));
  const logits = (graph: DeviceGraph, rows?: Selection) => {
    const { features, adjacency } = graph;
    if (input || !frozen) return head.logits(input?.(graph) ?? features, adjacency, rows);
    // Nothing beneath the adapter is trained, so the embedding is computed once.
    const embedding = setup.cache.memo([adjacency, rows], () => head.embed(features, adjacency, rows));
    return head.logits(features, adjacency, rows, embedding);
  };
  return {
    logits,
    canBeSampled: true,
    trainer(task) {
      const { graph, train } = task.sample ?? task;
      head.standardiseOn(graph.features, graph.adjacency, train.rows);
      const adam = new Adam(setup.parameters.trainable(), setup.settings);
      return replayable((batch) =>
        adam.minimise(() => taskLoss(logits(batch.graph, batch.train.rows), batch)),
      );
    },
    embed: (graph) => head.hidden(head.embed(input?.(graph) ?? graph.features, graph.adjacency)),
  };
}
