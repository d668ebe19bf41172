// A stack of message-passing layers of one kind, with LeakyReLU after each.
import type { Selection, Tensor } from "../autograd/index.ts";
import type { SparseMatrix } from "../sparse/index.ts";
import { GatLayer } from "./layers/gat.ts";
import { GcnLayer } from "./layers/gcn.ts";
import { GinLayer } from "./layers/gin.ts";
import type { Layer, LayerKind } from "./layers/layer.ts";
import { SageLayer } from "./layers/sage.ts";
import { LEAKY_SLOPE } from "./linear.ts";
import type { Parameters } from "./parameters.ts";
import { neighbourhood, PartialSignal } from "./partial-signal.ts";
import { DenseSignal, type Signal } from "./signal.ts";

/** The built-in message-passing layers, by the names that the option `backbone` takes. */
export const BACKBONES = { gcn: GcnLayer, gat: GatLayer, gin: GinLayer, sage: SageLayer } satisfies Record<
  string,
  LayerKind
>;

/** The kind of layer in a backbone, and their width and number. */
export interface Architecture {
  readonly backbone: keyof typeof BACKBONES;
  readonly width: number;
  readonly depth: number;
  /** Of the LeakyReLU between layers, and of the one after the last: 0 is ReLU, and 1 is no activation. */
  readonly slope?: number;
  readonly lastSlope?: number;
}

/** A stack of message-passing layers, which turns features and links into an embedding for each node. */
export class Backbone {
  readonly layers: Layer[];
  readonly width: number;
  readonly #slopes: number[];

  constructor(parameters: Parameters, featureCount: number, architecture: Architecture) {
    const { backbone, width, depth, slope = LEAKY_SLOPE, lastSlope = LEAKY_SLOPE } = architecture;
    const Kind = BACKBONES[backbone];
    const inputsOf = (layer: number) => (layer === 0 ? featureCount : width);
    this.layers = Array.from({ length: depth }, (_, i) => new Kind(parameters.at(i), inputsOf(i), width));
    this.width = width;
    this.#slopes = new Array(depth).fill(slope).with(-1, lastSlope);
  }

  /**
   * The embedding of the given nodes. Each layer computes only the nodes that the next one reads.
   * `afterEach` is for dropout.
   */
  forward(
    input: Signal,
    adjacency: SparseMatrix,
    rows?: Selection,
    afterEach: (output: Tensor, layer: number) => Tensor = (output) => output,
  ): Tensor {
    const wanted = [rows];
    while (wanted.length < this.layers.length) wanted.unshift(neighbourhood(adjacency, wanted[0]));
    const apply = (signal: Signal, layer: Layer, i: number): Signal => {
      const nodes = wanted[i];
      const output = afterEach(layer.forward(signal, adjacency, { rows: nodes, slope: this.#slopes[i] }), i);
      return nodes && nodes !== rows ? new PartialSignal(output, nodes) : new DenseSignal(output);
    };
    return this.layers.reduce(apply, input).dense();
  }
}
