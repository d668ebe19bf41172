// GIN (Xu et al. 2019): a two-layer MLP, with ReLU inside, of (1 + ε)xᵢ + Σⱼ xⱼ.
import type { Tensor, Variable } from "../../autograd/index.ts";
import { normalise, type SparseMatrix } from "../../sparse/index.ts";
import { Linear } from "../linear.ts";
import type { Parameters } from "../parameters.ts";
import type { Signal } from "../signal.ts";
import type { Layer, LayerCall } from "./layer.ts";

/** A graph isomorphism layer: an MLP on (1 + ε)x plus the sum of the neighbours (Xu et al. 2019). */
export class GinLayer implements Layer {
  /** PyG's MLP is a `Sequential` or its own `MLP` class. */
  static readonly pygKeys = {
    "hidden.weight": ["nn.0.weight", "nn.lins.0.weight"],
    "hidden.bias": ["nn.0.bias", "nn.lins.0.bias"],
    "output.weight": ["nn.2.weight", "nn.lins.1.weight"],
    "output.bias": ["nn.2.bias", "nn.lins.1.bias"],
    epsilon: ["eps"],
  };

  readonly inputWeight: Variable;
  readonly #hidden: Linear;
  readonly #output: Linear;
  readonly #epsilon: Variable;
  readonly #selfWeight: number;

  constructor(parameters: Parameters, inputs: number, outputs: number) {
    this.#hidden = new Linear(parameters.at("hidden"), inputs, outputs);
    this.#output = new Linear(parameters.at("output"), outputs, outputs);
    this.inputWeight = this.#hidden.weight;
    // ε is 0 unless it comes with saved weights. It is not trained, so it can sit on the matrix's diagonal.
    this.#epsilon = parameters.statistic("epsilon", [1]);
    this.#selfWeight = 1 + this.#epsilon.item();
  }

  forward(input: Signal, adjacency: SparseMatrix, { rows, slope }: LayerCall = {}): Tensor {
    if (this.#epsilon.varies) throw new TypeError("GIN's ε has no gradient.");
    const sums = this.#selfWeight === 1 ? adjacency : normalise(adjacency, "none", this.#selfWeight);
    const { weight, bias } = this.#hidden;
    return this.#output.forward(input.propagate(sums.selectRows(rows), weight, { bias, slope: 0 }), slope);
  }
}
