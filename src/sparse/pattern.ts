// Where a sparse matrix's entries are, on the device. Matrices with different values share one pattern.
import type { PatternArguments } from "../autograd/commands.ts";
import { type Indices, indices, Scope, type Selection } from "../autograd/index.ts";
import { type Csr, type DerivedCsr, selectCsrRows, transposeCsr } from "./csr.ts";

/** A pattern made from another, and the position there of each of its entries. */
export interface DerivedPattern {
  pattern: Pattern;
  origins: Indices;
}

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

  static derived(csr: DerivedCsr): DerivedPattern {
    return { pattern: new Pattern(csr), origins: indices(csr.origins) };
  }

  /** Copies it to the host. */
  toCsr(): Csr {
    return {
      columnCount: this.columnCount,
      rowStart: this.#rowStart.toArray(),
      columns: this.#columns.toArray(),
    };
  }

  transposed(): DerivedPattern {
    return this.memo(["transposed"], () => Pattern.derived(transposeCsr(this.toCsr())));
  }

  selectRows(selection: Selection): DerivedPattern {
    if (selection.total !== this.rowCount) {
      throw new RangeError(
        `A selection from ${selection.total} rows does not fit a matrix of ${this.rowCount}.`,
      );
    }
    return this.memo([selection], () => Pattern.derived(selectCsrRows(this.toCsr(), selection.toArray())));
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
