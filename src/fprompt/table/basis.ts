// How the table branch reads a cell. A category is one row of weights. A number is its normal score and a set of
// ramps, each of which rises from 0 to 1 between two knots. So a cell reads two rows of a table, however many knots there are.
import { sum } from "../../arrays.ts";
import { type Indices, indices, interpolate, type Tensor } from "../../autograd/index.ts";
import {
  type CategoryEncoding,
  type ColumnEncoding,
  categoriesIn,
  type Encoding,
  type NumberEncoding,
  normalScores,
  rowsByKnot,
} from "../../data/index.ts";
import { SparseMatrix, spmm } from "../../sparse/index.ts";
import { usualPosition } from "./positions.ts";

interface Term {
  readonly column: ColumnEncoding;
  /** Whether it rises with the column's value, as all of a number's do but the blank's. */
  readonly rises: boolean;
}

/** A row of a sparse matrix. */
type Entries = { readonly term: number; readonly value: number }[];

/** A column's terms, and their values at each of its positions. */
interface ColumnBasis {
  readonly terms: readonly Term[];
  readonly rows: readonly Entries[];
}

/** Low ramps learn more slowly than the normal score, which keeps a column's effect smooth. */
const RAMP_HEIGHT = 0.5;

/** Every ramp has a value at every knot, but few differ between near knots. So one knot in this many is summed in full. */
const ANCHOR_EVERY = 7;

/** A category that training never saw has no term. */
function categoryBasis(column: CategoryEncoding): ColumnBasis {
  const terms: Term[] = [];
  const rows = Array.from(
    { length: categoriesIn(column).length + 1 },
    (_, position): Entries =>
      column.counts?.[position] ? [{ term: terms.push({ column, rises: false }) - 1, value: 1 }] : [],
  );
  return { terms, rows };
}

/** Terms are centred, so that a blank that training never saw, which has no term, counts as an average value. */
function numberBasis(column: NumberEncoding): ColumnBasis {
  const counts = column.bins ? rowsByKnot(column.bins) : [0];
  const knots = counts.slice(0, -1);
  const known = sum(knots) || 1;
  const ramps = knots.slice(1).map((_, ramp) => {
    const above = sum(knots.slice(ramp + 1)) / known;
    return knots.map((_, knot) => RAMP_HEIGHT * (+(knot > ramp) - above));
  });
  const rising = column.bins && knots.length > 2 ? [normalScores(column.bins), ...ramps] : ramps;
  const terms = rising.map(() => ({ column, rises: true }));
  const rows = knots.map((_, knot): Entries => rising.map((values, term) => ({ term, value: values[knot] })));
  if (counts[knots.length] === 0) return { terms, rows: [...rows, []] };
  return { terms: [...terms, { column, rises: false }], rows: [...rows, [{ term: terms.length, value: 1 }]] };
}

/** The knot whose row this one's is built on. A column with a direction has none, since rounding could then break it. */
function anchorOf(column: ColumnEncoding, position: number): number | undefined {
  const knots = column.kind === "number" && !column.bins?.clamps ? (column.bins?.knots.length ?? 0) : 0;
  if (knots < 2 * ANCHOR_EVERY || position === knots) return undefined;
  return Math.min(knots - 1, position - (position % ANCHOR_EVERY) + (ANCHOR_EVERY >> 1));
}

/** A sparse matrix on the host, built a row at a time. */
class RowList {
  readonly #rowStart = [0];
  readonly #columns: number[] = [];
  readonly #values: number[] = [];

  get count(): number {
    return this.#rowStart.length - 1;
  }

  /** Returns the row's number. */
  add(entries: Entries): number {
    for (const { term, value } of entries) {
      this.#columns.push(term);
      this.#values.push(value);
    }
    return this.#rowStart.push(this.#columns.length) - 2;
  }

  matrix(columnCount: number): SparseMatrix {
    const [rowStart, columns] = [new Int32Array(this.#rowStart), new Int32Array(this.#columns)];
    return SparseMatrix.from({ columnCount, rowStart, columns }, new Float32Array(this.#values));
  }
}

/** Two sparse matrices. `sums` keeps each term, and adds the anchors' and the usual rows. `positions` builds the table from those. */
function layOut({ columns }: Encoding) {
  const byColumn = columns.map((column) =>
    column.kind === "number" ? numberBasis(column) : categoryBasis(column),
  );
  const allTerms = byColumn.flatMap(({ terms }) => terms);
  const [sums, positions] = [new RowList(), new RowList()];
  for (const term of allTerms.keys()) sums.add([{ term, value: 1 }]);
  const starts = [0];
  const usualRow: Entries = [];
  let first = 0;
  byColumn.forEach(({ terms, rows }, index) => {
    const placed = (row: Entries, less?: Entries): Entries =>
      row
        .map(({ term, value }) => ({ term: first + term, value: less ? value - less[term].value : value }))
        .filter(({ value }) => value !== 0);
    const summed = new Map<number, number>();
    const sumAt = (position: number, value: number) => {
      const term = summed.get(position) ?? sums.add(placed(rows[position]));
      summed.set(position, term);
      return { term, value };
    };
    const usual = usualPosition(columns[index]);
    if (usual !== undefined) usualRow.push(sumAt(usual, 1));
    rows.forEach((row, position) => {
      const anchor = anchorOf(columns[index], position);
      const own = anchor === undefined ? placed(row) : [...placed(row, rows[anchor]), sumAt(anchor, 1)];
      positions.add(usual === undefined ? own : position === usual ? [] : [...own, sumAt(usual, -1)]);
    });
    starts.push(positions.count);
    first += terms.length;
  });
  positions.add(usualRow);
  return { terms: allTerms, starts, sums, positions };
}

/** One training builds its network half a dozen times. */
const layouts = new WeakMap<Encoding, ReturnType<typeof layOut>>();

export class Basis {
  readonly terms: readonly Term[];
  /** Each column's first position, and then the end. */
  readonly starts: readonly number[];
  readonly #stages: readonly [SparseMatrix, SparseMatrix];
  readonly #starts: Indices;

  constructor(encoding: Encoding) {
    const layout = layouts.get(encoding) ?? layOut(encoding);
    layouts.set(encoding, layout);
    const { terms, starts, sums, positions } = layout;
    this.terms = terms;
    this.starts = starts;
    this.#stages = [sums.matrix(terms.length), positions.matrix(sums.count)];
    this.#starts = indices([...starts, positions.count]);
  }

  /** From a row of weights per term to a row per position, less the column's usual one, and a last for all usual ones. */
  tableOf(weights: Tensor): Tensor {
    return spmm(this.#stages[1], spmm(this.#stages[0], weights));
  }

  /** [rows, width]: the rows' terms times their weights. */
  read(table: Tensor, positions: Tensor): Tensor {
    return interpolate(table, positions, this.#starts);
  }
}
