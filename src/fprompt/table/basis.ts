// How the table branch reads a cell. A category is one row of weights. A number is its normal score and a set of
// ramps, each of which rises from 0 to 1 between two knots. So a cell reads two rows of a table, however many knots there are.
import { sum } from "../../arrays.ts";
import { type Indices, indices, interpolate, type Tensor } from "../../autograd/index.ts";
import {
  type ColumnEncoding,
  categoriesIn,
  type Encoding,
  normalScores,
  rowsByKnot,
} from "../../data/index.ts";
import { SparseMatrix, spmm } from "../../sparse/index.ts";

interface Term {
  readonly column: ColumnEncoding;
  /** Its value at each of the column's positions. */
  readonly values: readonly number[];
  /** Whether it rises with the column's value, as all but a blank's term do. */
  readonly rises: boolean;
}

/** Low ramps learn more slowly than the normal score, which keeps a column's effect smooth. */
const RAMP_HEIGHT = 0.5;

/** A term is centred, so that a value that training never saw, which has no term, counts as an average one. */
function termsOf(column: ColumnEncoding): Term[] {
  const rows =
    column.kind === "number" ? (column.bins ? rowsByKnot(column.bins) : [0]) : (column.counts ?? [0]);
  const blank = rows.length - 1;
  const only = (position: number) => ({
    column,
    values: rows.map((_, at) => +(at === position)),
    rises: false,
  });
  if (column.kind === "category") return [...rows.keys()].filter((at) => rows[at] > 0).map((at) => only(at));

  const known = sum(rows.slice(0, blank)) || 1;
  const ramps = Array.from({ length: Math.max(0, blank - 1) }, (_, ramp) => {
    const above = sum(rows.slice(ramp + 1, blank)) / known;
    return rows.map((_, at) => (at === blank ? 0 : RAMP_HEIGHT * (+(at > ramp) - above)));
  });
  const smooth = column.bins && blank > 2 ? [[...normalScores(column.bins), 0]] : [];
  const rising = [...smooth, ...ramps].map((values) => ({ column, values, rises: true }));
  return [...rising, ...(rows[blank] > 0 ? [only(blank)] : [])];
}

const positionCount = (column: ColumnEncoding) =>
  1 + (column.kind === "number" ? (column.bins?.knots.length ?? 0) : categoriesIn(column).length);

export class Basis {
  readonly terms: readonly Term[];
  /** Each column's first position, and then the end. */
  readonly starts: readonly number[];
  /** [positions of all columns, terms] */
  readonly #expansion: SparseMatrix;
  readonly #starts: Indices;

  constructor({ columns }: Encoding) {
    const byColumn = columns.map(termsOf);
    const [starts, rowStart] = [[0], [0]];
    const entries: number[] = [];
    const values: number[] = [];
    let first = 0;
    byColumn.forEach((terms, index) => {
      for (let position = 0; position < positionCount(columns[index]); position++) {
        terms.forEach((term, own) => {
          if (term.values[position] === 0) return;
          entries.push(first + own);
          values.push(term.values[position]);
        });
        rowStart.push(entries.length);
      }
      starts.push(rowStart.length - 1);
      first += terms.length;
    });
    this.terms = byColumn.flat();
    const csr = {
      columnCount: first,
      rowStart: Int32Array.from(rowStart),
      columns: Int32Array.from(entries),
    };
    this.#expansion = SparseMatrix.from(csr, values);
    this.starts = starts;
    this.#starts = indices(starts);
  }

  /** From a row of weights per term to a row per position. */
  tableOf(weights: Tensor): Tensor {
    return spmm(this.#expansion, weights);
  }

  /** [rows, width]: the rows' terms times their weights. */
  read(table: Tensor, positions: Tensor): Tensor {
    return interpolate(table, positions, this.#starts);
  }
}
