// A signal whose columns are each multiplied by a factor. The factors fold into the next linear map.
import { type Epilogue, multiply, reshape, type Selection, type Tensor } from "../autograd/index.ts";
import type { SparseMatrix } from "../sparse/index.ts";
import { Signal } from "./signal.ts";

/** X ⊙ m, for a mask m of shape [width]. */
export class ColumnMasked extends Signal {
  readonly width: number;
  private readonly base: Signal;
  private readonly mask: Tensor;

  constructor(base: Signal, mask: Tensor) {
    super();
    this.width = base.width;
    this.base = base;
    this.mask = mask;
  }

  override get caches(): boolean {
    return this.base.caches;
  }

  dense(): Tensor {
    return multiply(this.base.dense(), this.mask);
  }

  override project(weight: Tensor, epilogue?: Epilogue): Tensor {
    return this.base.project(this.foldInto(weight), epilogue);
  }

  override propagate(adjacency: SparseMatrix, weight: Tensor, epilogue?: Epilogue): Tensor {
    return this.base.propagate(adjacency, this.foldInto(weight), epilogue);
  }

  protected override select(rows: Selection): Signal {
    return new ColumnMasked(this.base.at(rows), this.mask);
  }

  private foldInto(weight: Tensor): Tensor {
    return multiply(weight, reshape(this.mask, [this.width, 1]));
  }
}
