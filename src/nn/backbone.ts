// A stack of message-passing layers of one kind, with LeakyReLU after each.
import type { Selection, Tensor } from "../autograd/index.ts";
import type { SparseMatrix } from "../sparse/index.ts";
import { GcnLayer } from "./layers/gcn.ts";
import type { Layer, LayerKind } from "./layers/layer.ts";
import { LEAKY_SLOPE } from "./linear.ts";
import type { Parameters } from "./parameters.ts";
import { DenseSignal, type Signal } from "./signal.ts";

export const BACKBONES = { gcn: GcnLayer } satisfies Record<string, LayerKind>;

export interface Architecture {
  readonly backbone: keyof typeof BACKBONES;
  readonly width: number;
  readonly depth: number;
}

export class Backbone {
  readonly layers: Layer[];
  readonly width: number;

  constructor(parameters: Parameters, featureCount: number, { backbone, width, depth }: Architecture) {
    const Kind = BACKBONES[backbone];
    const inputsOf = (layer: number) => (layer === 0 ? featureCount : width);
    this.layers = Array.from({ length: depth }, (_, i) => new Kind(parameters.at(i), inputsOf(i), width));
    this.width = width;
  }

  /** The embedding of the given nodes. The last layer computes no others. */
  forward(input: Signal, adjacency: SparseMatrix, rows?: Selection): Tensor {
    const last = this.layers.at(-1);
    const apply = (signal: Signal, layer: Layer) =>
      new DenseSignal(
        layer.forward(signal, adjacency, { rows: layer === last ? rows : undefined, slope: LEAKY_SLOPE }),
      );
    return this.layers.reduce(apply, input).dense();
  }
}
