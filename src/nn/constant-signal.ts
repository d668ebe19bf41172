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
  /** The same signal with no cache, for a single pass over a large graph. */
  readonly uncached: Signal;

  /** `make` runs once. What it makes lives as long as this signal. */
  constructor(make: () => Signal) {
    super();
    this.uncached = this.owner.run(make);
    this.width = this.uncached.width;
  }

  override get caches(): boolean {
    return true;
  }

  dense(): Tensor {
    return this.uncached.dense();
  }

  override project(weight: Tensor, epilogue: Epilogue = {}): Tensor {
    const compute = () => this.uncached.project(weight, epilogue);
    return allFrozen(weight, epilogue)
      ? this.owner.memo([weight, epilogue.bias, epilogue.slope], compute)
      : compute();
  }

  override aggregate(adjacency: SparseMatrix): Tensor {
    return this.owner.memo([adjacency], () => this.uncached.aggregate(adjacency));
  }

  override propagate(adjacency: SparseMatrix, weight: Tensor, epilogue: Epilogue = {}): Tensor {
    if (!allFrozen(weight, epilogue)) return super.propagate(adjacency, weight, epilogue);
    const keys = [adjacency, weight, epilogue.bias, epilogue.slope];
    return this.owner.memo(keys, () => this.uncached.propagate(adjacency, weight, epilogue));
  }

  override dropout(random: Random, rate: number): Signal {
    return this.uncached.dropout(random, rate);
  }

  override copyRows(rows: Int32Array): Signal {
    return this.uncached.copyRows(rows);
  }

  protected override select(rows: Selection): Signal {
    return this.owner.memo([rows], () => new ConstantSignal(() => this.uncached.at(rows)));
  }
}
