// What steps and checks read: the whole graph or, where that would cost too much, sampled neighbourhoods.

import { blocksOf, everyRow, joined, pickRows } from "../arrays.ts";
import { indices, lookUp, Scope, Selection, scope, type Tensor } from "../autograd/index.ts";
import { Draws } from "../draws.ts";
import type { DeviceGraph } from "./device-graph.ts";
import type { Network } from "./method.ts";
import { isSampled, Sampler } from "./sampler.ts";
import type { Settings } from "./settings.ts";
import type { Batch, LabelledRows, Task } from "./task.ts";

/** Epochs are compared on the same nodes and the same draws, so this many tell them apart. */
const MOST_CHECKED = 8192;

/** Those at the given places. `rows` picks them out of the graph that they are used with. */
export function someOf(all: LabelledRows, places: Int32Array, rows: Selection): LabelledRows {
  const labels = pickRows(all.labels, places);
  const picked = all.weights || all.offsets ? indices(places) : undefined;
  return {
    nodes: rows.toArray(),
    rows,
    labels,
    targets: indices(labels),
    groups: pickRows(all.groups, places),
    weights: all.weights && picked && lookUp(all.weights, picked),
    offsets: all.offsets && picked && lookUp(all.offsets, picked),
  };
}

/** Whether the network's steps take samples of this task's graph. */
export const takesSamples = (network: Network, { graph }: Task, settings: Settings) =>
  network.canBeSampled === true && isSampled(graph, settings);

/** Returns a function that gives the next batch of training nodes, in their sampled neighbourhoods. */
function sampledBatches({ graph, train, random }: Task, { depth }: Settings): () => Batch {
  const sampler = new Sampler(graph, depth, new Draws(random.fork("samples").nextKey()));
  const nextPlaces = sampler.passesOver(train.nodes.length);
  return () => {
    const places = nextPlaces();
    const sample = sampler.around(pickRows(train.nodes, places));
    return { graph: sample.graph, train: someOf(train, places, sample.rows) };
  };
}

/** Fits the network's statistics, and returns a function that takes its next step. */
export function stepperOf(network: Network, task: Task, settings: Settings): () => Tensor {
  const nextSample = takesSamples(network, task, settings) ? sampledBatches(task, settings) : undefined;
  const step = network.trainer(nextSample ? { ...task, sample: nextSample() } : task);
  const nextBatch = network.batches?.(task) ?? nextSample ?? (() => task);
  return () => step(nextBatch());
}

/** The validation nodes that epochs are compared on: all of them or, beside sampled steps, a fixed sample. */
export class Checks extends Scope {
  readonly validation: LabelledRows;
  readonly #parts: readonly { readonly graph: DeviceGraph; readonly rows: Selection }[];

  constructor(network: Network, task: Task, settings: Settings) {
    super();
    const { graph, validation, random } = task;
    if (!takesSamples(network, task, settings)) {
      this.validation = validation;
      this.#parts = [{ graph, rows: validation.rows }];
      return;
    }
    const draws = new Draws(random.fork("checks").nextKey());
    const sampler = new Sampler(graph, settings.depth, draws);
    const places = draws.shuffle(everyRow(validation.nodes.length)).subarray(0, MOST_CHECKED);
    const nodes = pickRows(validation.nodes, places);
    this.validation = this.run(() => someOf(validation, places, Selection.of(nodes, graph.nodeCount)));
    this.#parts = this.run(() => blocksOf(nodes, sampler.size).map((centres) => sampler.around(centres)));
  }

  /** [nodes, classes] */
  logits(of: Pick<Network, "logits">): Float32Array {
    return joined(
      this.#parts.map(({ graph, rows }) => scope(() => of.logits(graph, rows).toArray(), this.device)),
    );
  }
}
