// What a backbone asks of a message-passing layer.
import type { Selection, Tensor, Variable } from "../../autograd/index.ts";
import type { SparseMatrix } from "../../sparse/index.ts";
import type { Parameters } from "../parameters.ts";
import type { Signal } from "../signal.ts";

/** The options of one call of a layer's `forward`. */
export interface LayerCall {
  /** The nodes whose output is wanted; all by default. */
  rows?: Selection;
  /** Of the LeakyReLU that follows; none by default. */
  slope?: number;
}

/** What a backbone asks of a message-passing layer. */
export interface Layer {
  /** The linear map that the layer first applies to a node's own input. */
  readonly inputWeight: Variable;
  /** `adjacency` is the graph as `adjacencyMatrix` gives it, not normalised. */
  forward(input: Signal, adjacency: SparseMatrix, call?: LayerCall): Tensor;
}

/** The class of a message-passing layer. */
export interface LayerKind {
  new (parameters: Parameters, inputs: number, outputs: number): Layer;
  /** For each variable, the names that it may have in the PyG layer's state dict. Matrices are transposed there. */
  readonly pygKeys: Readonly<Record<string, readonly string[]>>;
}
