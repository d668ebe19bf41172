// A layer's input: a vector per node, or several views of one, of shape [nodes, width] or [nodes, views, width].
//
// A layer's first act is a linear map, so it asks the signal for the product. A signal with structure
// (sparse, constant, shuffled, prompted) then computes it without ever building its own matrix.
// Signals have no #fields, so that `scope()` can see which tensors a returned one needs.
import {
  type Epilogue,
  gather,
  indices,
  lookUp,
  matmul,
  type Random,
  type Selection,
  scope,
  type Tensor,
} from "../autograd/index.ts";
import { type SparseMatrix, spmm } from "../sparse/index.ts";

/** A layer's input X, with a vector for each node. Ask it for XW or AX, which it can often give without building X. */
export abstract class Signal {
  abstract readonly width: number;

  /** Whether it keeps its products with a graph, so that asking again costs little. */
  get caches(): boolean {
    return false;
  }

  /** X */
  abstract dense(): Tensor;

  /** XW */
  project(weight: Tensor, epilogue?: Epilogue): Tensor {
    return matmul(this.dense(), weight, epilogue);
  }

  /** AX */
  aggregate(adjacency: SparseMatrix): Tensor {
    return spmm(adjacency, this.dense());
  }

  /** AXW, with the sparse product at the narrower of the two widths. */
  propagate(adjacency: SparseMatrix, weight: Tensor, epilogue?: Epilogue): Tensor {
    // At equal widths over all rows, projecting first leaves one matrix fewer to keep for the gradient.
    const isTie = this.width === weight.width && adjacency.rowCount === adjacency.columnCount && !this.caches;
    const product = () =>
      this.width > weight.width || isTie
        ? spmm(adjacency, this.project(weight), epilogue)
        : matmul(this.aggregate(adjacency), weight, epilogue);
    return scope(product, weight.device);
  }

  /** With each value zeroed at the given rate, and the others scaled to keep the mean. */
  dropout(random: Random, rate: number): Signal {
    return new DenseSignal(random.dropout(this.dense(), rate));
  }

  /** The signal at some nodes; at all of them when there is no selection. */
  at(rows: Selection | undefined): Signal {
    return rows ? this.select(rows) : this;
  }

  /** The listed rows, with no gradient. Unlike a selection, a list costs nothing for the rows that it leaves out. */
  copyRows(rows: Int32Array): Signal {
    return new DenseSignal(lookUp(this.dense(), indices(rows)));
  }

  protected select(rows: Selection): Signal {
    return new DenseSignal(gather(this.dense(), rows));
  }
}

/** A plain tensor, as the input of a layer. */
export class DenseSignal extends Signal {
  readonly width: number;
  private readonly values: Tensor;

  constructor(values: Tensor) {
    super();
    this.width = values.width;
    this.values = values;
  }

  dense(): Tensor {
    return this.values;
  }
}
