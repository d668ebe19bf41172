// FairGLite's encoder: a linear map, attention layers (the appendix's Eq. 3), and a learned mask.
import {
  add,
  gather,
  matmul,
  multiply,
  type Selection,
  sigmoid,
  type Tensor,
  type Variable,
} from "../../autograd/index.ts";
import { glorot, Linear, type Parameters, type Signal, zero } from "../../nn/index.ts";
import { attend, type SparseMatrix } from "../../sparse/index.ts";

const RELU = 0;

/** hᵤ ← ξhᵤ + Σₖ αᵤₖ ReLU(Whₖ), with α a softmax of GAT scores over u's neighbours and u itself. */
class AttentionLayer {
  readonly #weight: Variable;
  readonly #source: Variable;
  readonly #target: Variable;
  readonly #xi: number;

  constructor(parameters: Parameters, width: number, xi: number) {
    this.#weight = parameters.weight("weight", [width, width], glorot);
    this.#source = parameters.weight("source", [width, 1], glorot);
    this.#target = parameters.weight("target", [width, 1], glorot);
    this.#xi = xi;
  }

  forward(h: Tensor, adjacency: SparseMatrix, rows?: Selection): Tensor {
    const own = gather(h, rows);
    const neighbours = attend(adjacency.selectRows(rows), matmul(h, this.#weight, { slope: RELU }), {
      source: matmul(h, matmul(this.#weight, this.#source)),
      target: matmul(own, matmul(this.#weight, this.#target)),
    });
    return add(this.#xi === 1 ? own : multiply(own, this.#xi), neighbours);
  }
}

export class MaskedEncoder {
  readonly #input: Linear;
  readonly #layers: AttentionLayer[];
  readonly #mask: Variable;

  constructor(
    parameters: Parameters,
    featureCount: number,
    { width, depth }: { width: number; depth: number },
    xi: number,
  ) {
    this.#input = new Linear(parameters.at("input"), featureCount, width);
    this.#layers = Array.from({ length: depth }, (_, i) => new AttentionLayer(parameters.at(i), width, xi));
    this.#mask = parameters.weight("mask", [width], zero);
  }

  /** h̃ = h ⊙ σ(m). The last layer computes only the given rows. */
  forward(features: Signal, adjacency: SparseMatrix, rows?: Selection): Tensor {
    const last = this.#layers.at(-1);
    const h = this.#layers.reduce(
      (hidden, layer) => layer.forward(hidden, adjacency, layer === last ? rows : undefined),
      this.#input.forward(features),
    );
    return multiply(h, sigmoid(this.#mask));
  }
}
