// The head that methods on a frozen backbone share: a two-layer MLP on the standardised embedding.
import { blocksOf, everyRow } from "../arrays.ts";
import {
  add,
  concatenate,
  divide,
  full,
  gather,
  matmul,
  moments,
  multiply,
  reshape,
  Selection,
  scope,
  sqrt,
  subtract,
  type Tensor,
  type Variable,
} from "../autograd/index.ts";
import { Backbone, LEAKY_SLOPE, Linear, type Signal, zero } from "../nn/index.ts";
import type { SparseMatrix } from "../sparse/index.ts";
import type { Setup } from "./method.ts";

/** Keeps a unit that is nearly dead on the training nodes from being blown up. */
const LEAST_VARIANCE = 1e-5;

const BLOCK_ROWS = 65_536;

/**
 * Adam moves every weight at one pace, so a linear path over many columns would outrun the rest and overfit.
 * Its gain falls with their number.
 */
const directGain = (featureCount: number) => Math.min(2, 48 / featureCount);

/** The pre-trained backbone, or for a method without pre-training a new one. */
export function backboneOf(
  { parameters, featureCount, settings }: Setup,
  { frozen }: { frozen: boolean },
): Backbone {
  return new Backbone(parameters.at("backbone", { frozen }), featureCount, settings);
}

/** The head that methods on a frozen backbone share: a two-layer MLP on the standardised embedding. */
export class Adapter {
  readonly #hidden: Linear;
  readonly #output: Linear;
  readonly #backbone: Backbone;
  /** With `skip`: a linear path from a node's own input to its logits. */
  readonly #direct: Variable | undefined;
  readonly #mean: Variable;
  readonly #scale: Variable;

  constructor({ parameters, settings, classCount, featureCount }: Setup, backbone: Backbone) {
    const own = parameters.at("adapter");
    const inputs = backbone.width * (settings.skip ? 2 : 1);
    this.#hidden = new Linear(own.at(0), inputs, backbone.width);
    this.#output = new Linear(own.at(1), backbone.width, classCount);
    this.#backbone = backbone;
    if (settings.skip) this.#direct = own.weight("direct", [featureCount, classCount], zero);
    this.#mean = own.statistic("mean", [1, inputs]);
    this.#scale = own.statistic("scale", [1, inputs]);
  }

  /** The backbone's embedding and, with `skip`, each node's own input through the first layer's weight. */
  embed(input: Signal, adjacency: SparseMatrix, rows?: Selection): Tensor {
    return this.#withSkip(this.#backbone.forward(input, adjacency, rows), input, rows);
  }

  #withSkip(embedding: Tensor, input: Signal, rows?: Selection): Tensor {
    if (!this.#direct) return embedding;
    const { inputWeight } = this.#backbone.layers[0];
    return scope(() => concatenate([embedding, input.at(rows).project(inputWeight)], -1));
  }

  /** Fixes the mean and deviation for all views: statistics of its own would cancel a view's prompt. */
  standardiseOn(input: Signal, adjacency: SparseMatrix, rows: Selection): void {
    scope(() => {
      const { mean, variance } = moments(this.embed(input, adjacency, rows));
      this.#mean.assign(mean);
      this.#scale.assign(divide(full([], 1), sqrt(add(variance, LEAST_VARIANCE))));
    });
  }

  /** Along the path through every layer. */
  linearMaps(): Tensor[] {
    return [
      ...this.#backbone.layers.map((layer) => layer.inputWeight),
      this.#scaledWeight(),
      this.#output.weight,
    ];
  }

  /** For a large graph. Each layer runs once, and the wider head takes a block of rows at a time. */
  logitsInBlocks(input: Signal, adjacency: SparseMatrix, rows?: Selection): Tensor {
    const embedding = scope(() => this.#backbone.forward(input, adjacency));
    const ofBlock = (nodes: Int32Array) => {
      const block = Selection.of(nodes, adjacency.rowCount);
      return this.logits(input, adjacency, block, this.#withSkip(gather(embedding, block), input, block));
    };
    const blocks = blocksOf(rows?.toArray() ?? everyRow(adjacency.rowCount), BLOCK_ROWS);
    return concatenate(
      blocks.map((nodes) => scope(() => ofBlock(nodes))),
      0,
    );
  }

  /** Pass the `embedding` where it is at hand already. */
  logits(
    input: Signal,
    adjacency: SparseMatrix,
    rows?: Selection,
    embedding = this.embed(input, adjacency, rows),
  ): Tensor {
    const logits = this.#output.forward(this.hidden(embedding));
    return this.#direct
      ? add(logits, input.at(rows).project(multiply(this.#direct, directGain(input.width))))
      : logits;
  }

  /** The hidden units, from what `embed` gives. */
  hidden(embedding: Tensor): Tensor {
    // ((h − mean) ⊙ scale)W = h(scale ⊙ W) − mean(scale ⊙ W), which takes no pass over the nodes.
    const weight = this.#scaledWeight();
    const bias = subtract(this.#hidden.bias, reshape(matmul(this.#mean, weight), [weight.width]));
    return matmul(embedding, weight, { bias, slope: LEAKY_SLOPE });
  }

  #scaledWeight(): Tensor {
    return multiply(this.#hidden.weight, reshape(this.#scale, [this.#scale.size, 1]));
  }
}
