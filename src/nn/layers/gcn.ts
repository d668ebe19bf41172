// GCN (Kipf and Welling 2017): ÂXW + b, with one self-loop per node and Â = D^-½ A D^-½.
import type { Tensor, Variable } from "../../autograd/index.ts";
import { normalise, type SparseMatrix } from "../../sparse/index.ts";
import { glorot, type Parameters, zero } from "../parameters.ts";
import type { Signal } from "../signal.ts";
import type { Layer, LayerCall } from "./layer.ts";

/** A graph convolution, ÂXW + b (Kipf and Welling 2017). */
export class GcnLayer implements Layer {
  static readonly pygKeys = { weight: ["lin.weight"], bias: ["bias"] };

  readonly inputWeight: Variable;
  readonly bias: Variable;

  constructor(parameters: Parameters, inputs: number, outputs: number) {
    this.inputWeight = parameters.weight("weight", [inputs, outputs], glorot);
    this.bias = parameters.weight("bias", [outputs], zero);
  }

  forward(input: Signal, adjacency: SparseMatrix, { rows, slope }: LayerCall = {}): Tensor {
    const normalised = normalise(adjacency, "symmetric").selectRows(rows);
    return input.propagate(normalised, this.inputWeight, { bias: this.bias, slope });
  }
}
