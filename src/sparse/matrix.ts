// An immutable CSR matrix on the device. What is derived from it is made once, and freed with it.
import { pickRows } from "../arrays.ts";
import {
  full,
  noGradient,
  noteRead,
  record,
  reshape,
  Scope,
  type Selection,
  scope,
  shapeError,
  type Tensor,
  tensor,
} from "../autograd/index.ts";
import { type Csr, pruneCsr, selectCsrRows } from "./csr.ts";
import { DerivedPattern, Pattern } from "./pattern.ts";

/** An immutable sparse matrix on a device, such as a graph's adjacency. Multiply by it with `spmm`. */
export class SparseMatrix extends Scope {
  readonly pattern: Pattern;
  /** A symmetric matrix is its own transpose, which halves the memory that a step reads. */
  readonly symmetric: boolean;
  readonly #values: Tensor | undefined;
  /** The same values as the tape knows them. */
  readonly #given: Tensor | undefined;

  /** Without values, every entry is 1. */
  constructor(pattern: Pattern, values: Tensor | undefined, symmetric = false) {
    if (values && values.size !== pattern.entryCount) {
      throw shapeError("SparseMatrix", `it needs ${pattern.entryCount} values`, values.shape);
    }
    super(pattern.device);
    this.pattern = pattern.retain();
    this.#values = this.run(() => values?.detach([values.size]));
    this.#given = values;
    this.symmetric = symmetric;
  }

  static from(csr: Csr, values: ArrayLike<number> | undefined, symmetric = false): SparseMatrix {
    return scope(() => new SparseMatrix(new Pattern(csr), values && tensor(values), symmetric));
  }

  /** One per entry. */
  get values(): Tensor {
    return this.#given ? this.valuesForNow() : this.memo(["ones"], () => this.valuesForNow());
  }

  /** The same, for work that is done once: a matrix of ones then need not keep them. */
  valuesForNow(): Tensor {
    noteRead(this.#given);
    if (this.#given?.varies) return reshape(this.#given, [this.pattern.entryCount]);
    return this.#values ?? full([this.pattern.entryCount], 1, this.device);
  }

  get rowCount(): number {
    return this.pattern.rowCount;
  }

  get columnCount(): number {
    return this.pattern.columnCount;
  }

  transposed(): SparseMatrix {
    return this.symmetric ? this : this.memo(["transposed"], () => this.#along(this.pattern.transposed()));
  }

  /** The transposes of its bands of rows, one below the other. */
  transposedInBands(bandRows: number): SparseMatrix {
    return this.memo(["transposed", bandRows], () => this.#along(this.pattern.transposed(bandRows)));
  }

  /** The picked rows; all of them when there is no selection. The index work is done on the host, once. */
  selectRows(selection: Selection | undefined): SparseMatrix {
    return selection ? this.memo([selection], () => this.#along(this.pattern.selectRows(selection))) : this;
  }

  /** The listed rows, with no gradient. It keeps a copy of itself on the host, so that a call costs only what it picks. */
  copyRows(rows: Int32Array): SparseMatrix {
    const whole = this.memo(["on the host"], () => ({
      csr: this.pattern.toCsr(),
      values: this.values.toArray(),
    }));
    const picked = selectCsrRows(whole.csr, rows);
    return scope(() => {
      const values = tensor(pickRows(whole.values, picked.origins));
      const refusals = this.#given?.varies ? [noGradient("copyRows", this.#given)] : [];
      return new SparseMatrix(new Pattern(picked), record(values, ...refusals));
    });
  }

  /** With the picked columns alone. No entry may lie in another. */
  narrowedTo(columns: Selection): SparseMatrix {
    return this.memo(
      [columns, "columns"],
      () => new SparseMatrix(this.pattern.narrowedTo(columns), this.values),
    );
  }

  /** Without the off-diagonal entries that are 0. Worth its trip to the host for a matrix that is used often. */
  pruned(): SparseMatrix {
    const prune = () => pruneCsr(this.pattern.toCsr(), this.values.toArray());
    return scope(() => this.#along(new DerivedPattern(prune), this.symmetric), this.device);
  }

  #along(derived: DerivedPattern, symmetric = false): SparseMatrix {
    return new SparseMatrix(derived.pattern, derived.carry(this.values), symmetric);
  }

  protected override free(): void {
    super.free();
    this.pattern.release();
  }
}
