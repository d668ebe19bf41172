// GraphSAGE (Hamilton et al. 2017): one linear map of the neighbours' mean, plus another of the node itself.
import { addLeaky, type Tensor, type Variable } from "../../autograd/index.ts";
import { normalise, type SparseMatrix } from "../../sparse/index.ts";
import { Linear } from "../linear.ts";
import { type Parameters, uniform } from "../parameters.ts";
import type { Signal } from "../signal.ts";
import type { Layer, LayerCall } from "./layer.ts";

/** A GraphSAGE layer: one linear map of a node, plus another of its neighbours' mean (Hamilton et al. 2017). */
export class SageLayer implements Layer {
  static readonly pygKeys = {
    "neighbours.weight": ["lin_l.weight"],
    "neighbours.bias": ["lin_l.bias"],
    weight: ["lin_r.weight"],
  };

  readonly inputWeight: Variable;
  readonly #neighbours: Linear;

  constructor(parameters: Parameters, inputs: number, outputs: number) {
    this.inputWeight = parameters.weight("weight", [inputs, outputs], uniform(1 / Math.sqrt(inputs)));
    this.#neighbours = new Linear(parameters.at("neighbours"), inputs, outputs);
  }

  forward(input: Signal, adjacency: SparseMatrix, { rows, slope = 1 }: LayerCall = {}): Tensor {
    const means = normalise(adjacency, "mean", 0).selectRows(rows);
    const { weight, bias } = this.#neighbours;
    return addLeaky(
      input.propagate(means, weight, { bias }),
      input.at(rows).project(this.inputWeight),
      slope,
    );
  }
}
