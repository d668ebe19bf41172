// A method's network together with what the pipeline adds to it: the prior correction and the softmax.

import { everyRow, joined } from "../arrays.ts";
import { add, Random, Scope, Selection, softmax, type Tensor, type Variable } from "../autograd/index.ts";
import type { Steps } from "../io/index.ts";
import { decide } from "../metrics/index.ts";
import { Parameters, type Weights } from "../nn/index.ts";
import type { DeviceGraph } from "./device-graph.ts";
import type { Blueprint, Decide, Network } from "./method.ts";

/** So many rows take a few tens of milliseconds to score. */
const ROWS_PER_STEP = 32_768;

export class Scorer extends Scope {
  readonly parameters: Parameters;
  readonly network: Network;
  readonly priorShift: Variable;

  private constructor({ method, seed, threshold, ...rest }: Blueprint, open: (random: Random) => Parameters) {
    super();
    const random = new Random(seed);
    const parameters = open(random.fork("weights"));
    this.parameters = parameters;
    this.priorShift = this.run(() => parameters.statistic("priorShift", [rest.classCount]));
    this.network = this.run(() =>
      method.create({ ...rest, parameters, random: random.fork("model"), cache: this }),
    );
  }

  /** To be trained, starting from the `initial` weights where it has them. */
  static fresh(blueprint: Blueprint, initial?: Weights): Scorer {
    return new Scorer(blueprint, (random) => Parameters.fresh(random, initial));
  }

  static restored(blueprint: Blueprint, weights: Weights): Scorer {
    return new Scorer(blueprint, (random) => Parameters.restored(random, weights));
  }

  get readsLinks(): boolean {
    return this.network.readsLinks ?? true;
  }

  /** With the prior correction. */
  logits(graph: DeviceGraph, rows?: Selection): Tensor {
    return add(this.network.logits(graph, rows), this.priorShift);
  }

  /** Rows × classes, in the graph's own order. */
  probabilities(graph: DeviceGraph, rows?: Selection): Float32Array {
    return this.#probabilitiesOf(() => this.network.logits(graph, rows));
  }

  /** Every row's `probabilities`. Where no row's depend on another, they come in steps. */
  *scoring(graph: DeviceGraph): Steps<Float32Array> {
    const { nodeCount } = graph;
    if (this.readsLinks || nodeCount <= ROWS_PER_STEP) return this.probabilities(graph);
    const nodes = everyRow(nodeCount);
    const blocks: Float32Array[] = [];
    for (let first = 0; first < nodeCount; first += ROWS_PER_STEP) {
      const block = nodes.subarray(first, first + ROWS_PER_STEP);
      blocks.push(this.keep(() => this.probabilities(graph, Selection.of(block, nodeCount))));
      yield;
    }
    return joined(blocks);
  }

  decider(threshold: number): Decide {
    return (logits) => decide(this.#probabilitiesOf(logits), this.priorShift.size, threshold);
  }

  #probabilitiesOf(logits: () => Tensor): Float32Array {
    return this.keep(() => softmax(add(logits(), this.priorShift)).toArray());
  }
}
