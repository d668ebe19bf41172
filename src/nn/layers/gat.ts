// GAT (Veličković et al. 2018) with one head: Σⱼ αᵢⱼ xⱼW + b, over a node's neighbours and itself.
import { applyEpilogue, gather, matmul, type Tensor, type Variable } from "../../autograd/index.ts";
import { attend, type SparseMatrix } from "../../sparse/index.ts";
import { glorot, type Parameters, zero } from "../parameters.ts";
import type { Signal } from "../signal.ts";
import type { Layer, LayerCall } from "./layer.ts";

/** A graph attention layer with one head (Veličković et al. 2018). */
export class GatLayer implements Layer {
  static readonly pygKeys = {
    weight: ["lin.weight", "lin_src.weight", "lin_dst.weight", "lin_l.weight", "lin_r.weight"],
    source: ["att_src", "att_l"],
    target: ["att_dst", "att_r"],
    bias: ["bias"],
  };

  readonly inputWeight: Variable;
  readonly #source: Variable;
  readonly #target: Variable;
  readonly #bias: Variable;

  constructor(parameters: Parameters, inputs: number, outputs: number) {
    this.inputWeight = parameters.weight("weight", [inputs, outputs], glorot);
    // Attention starts out even: from a random start it overfits a few labels sooner.
    this.#source = parameters.weight("source", [outputs, 1], zero);
    this.#target = parameters.weight("target", [outputs, 1], zero);
    this.#bias = parameters.weight("bias", [outputs], zero);
  }

  forward(input: Signal, adjacency: SparseMatrix, { rows, slope }: LayerCall = {}): Tensor {
    const weight = this.inputWeight;
    const epilogue = { bias: this.#bias, slope };
    const attendTo = (messages: Tensor, source: Tensor, target: Tensor) =>
      attend(adjacency.selectRows(rows), messages, {
        source: matmul(messages, source),
        target: matmul(gather(messages, rows), target),
      });
    if (input.width > weight.width) {
      return applyEpilogue(attendTo(input.project(weight), this.#source, this.#target), epilogue);
    }
    // (xW)·a = x·(Wa), so a narrow input is aggregated as it is, and only the wanted rows meet W.
    const aggregate = attendTo(input.dense(), matmul(weight, this.#source), matmul(weight, this.#target));
    return matmul(aggregate, weight, epilogue);
  }
}
