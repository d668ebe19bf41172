// A signal that never changes, so that what is computed from it and from frozen weights is computed once.
import {
  type Epilogue,
  isFrozen,
  type Random,
  Scope,
  type Selection,
  type Tensor,
} from "../autograd/index.ts";
import type { SparseMatrix } from "../sparse/index.ts";
import { Signal } from "./signal.ts";

const allFrozen = (weight: Tensor, { bias }: Epilogue) => isFrozen(weight) && (!bias || isFrozen(bias));

/** A signal that never changes, such as a graph's features. What is computed from it alone is cached. */
export class ConstantSignal extends Signal {
  readonly width: number;
  /** Owns the signal's tensors and its cache. */
  readonly owner = new Scope();
  private readonly inner: Signal;

  /** `make` runs once. What it makes lives as long as this signal. */
  constructor(make: () => Signal) {
    super();
    this.inner = this.owner.run(make);
    this.width = this.inner.width;
  }

  dense(): Tensor {
    return this.inner.dense();
  }

  override project(weight: Tensor, epilogue: Epilogue = {}): Tensor {
    const compute = () => this.inner.project(weight, epilogue);
    return allFrozen(weight, epilogue)
      ? this.owner.memo([weight, epilogue.bias, epilogue.slope], compute)
      : compute();
  }

  override aggregate(adjacency: SparseMatrix): Tensor {
    return this.owner.memo([adjacency], () => this.inner.aggregate(adjacency));
  }

  override propagate(adjacency: SparseMatrix, weight: Tensor, epilogue: Epilogue = {}): Tensor {
    if (!allFrozen(weight, epilogue)) return super.propagate(adjacency, weight, epilogue);
    const keys = [adjacency, weight, epilogue.bias, epilogue.slope];
    return this.owner.memo(keys, () => this.inner.propagate(adjacency, weight, epilogue));
  }

  override dropout(random: Random, rate: number): Signal {
    return this.inner.dropout(random, rate);
  }

  override copyRows(rows: Int32Array): Signal {
    return this.inner.copyRows(rows);
  }

  protected override select(rows: Selection): Signal {
    return this.owner.memo([rows], () => new ConstantSignal(() => this.inner.at(rows)));
  }
}
