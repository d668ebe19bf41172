// Where a sparse matrix's entries are, on the device. Matrices with different values share one pattern.
import {
  type Indices,
  indices,
  lookUp,
  noGradient,
  type PatternArguments,
  record,
  Scope,
  type Selection,
  type Tensor,
  withoutGradient,
} from "../autograd/index.ts";
import { type Csr, type DerivedCsr, selectCsrRows, transposeCsr } from "./csr.ts";

/** The positions of a sparse matrix's entries, on a device. Matrices with other values can share it. */
export class Pattern extends Scope {
  readonly rowCount: number;
  readonly columnCount: number;
  readonly entryCount: number;
  readonly arguments: PatternArguments;
  readonly #rowStart: Indices;
  readonly #columns: Indices;

  constructor({ columnCount, rowStart, columns }: Csr) {
    super();
    this.rowCount = rowStart.length - 1;
    this.columnCount = columnCount;
    this.entryCount = columns.length;
    this.#rowStart = this.run(() => indices(rowStart));
    this.#columns = this.run(() => indices(columns));
    const handles = [this.#rowStart.on(this.device), this.#columns.on(this.device)] as const;
    this.arguments = [this.rowCount, columnCount, this.entryCount, ...handles];
  }

  /** Copies it to the host. */
  toCsr(): Csr {
    return {
      columnCount: this.columnCount,
      rowStart: this.#rowStart.toArray(),
      columns: this.#columns.toArray(),
    };
  }

  transposed(bandRows?: number): DerivedPattern {
    return this.memo(
      ["transposed", bandRows],
      () => new DerivedPattern(() => transposeCsr(this.toCsr(), bandRows)),
    );
  }

  selectRows(selection: Selection): DerivedPattern {
    if (selection.total !== this.rowCount) {
      throw new RangeError(
        `A selection from ${selection.total} rows does not fit a matrix of ${this.rowCount}.`,
      );
    }
    return this.memo(
      [selection],
      () => new DerivedPattern(() => selectCsrRows(this.toCsr(), selection.toArray())),
    );
  }

  narrowedTo(kept: Selection): Pattern {
    return this.memo([kept, "columns"], () => {
      const { rowStart, columns } = this.toCsr();
      const places = kept.places.toArray();
      return new Pattern({
        columnCount: kept.count,
        rowStart,
        columns: columns.map((column) => places[column]),
      });
    });
  }
}

/** Most patterns serve one matrix. Past this many entries, the origins are kept only from a second use on. */
const LARGE_PATTERN = 2 ** 22;

/** A pattern whose entries come from another's. */
export class DerivedPattern extends Scope {
  readonly pattern: Pattern;
  readonly #derive: () => DerivedCsr;
  #origins: Indices;
  #uses = 0;

  constructor(derive: () => DerivedCsr) {
    super();
    const csr = derive();
    this.#derive = derive;
    this.pattern = this.run(() => new Pattern(csr));
    this.#origins = this.run(() => indices(csr.origins));
  }

  /** From values for the other pattern's entries to values for these. */
  carry(values: Tensor): Tensor {
    if (this.#origins.disposed) this.#origins = this.run(() => indices(this.#derive().origins));
    const carried = withoutGradient(() => lookUp(values, this.#origins));
    if (++this.#uses === 1 && carried.size > LARGE_PATTERN) this.#origins.dispose();
    return record(carried, noGradient("Moving a sparse matrix's entries", values));
  }
}
