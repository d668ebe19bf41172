// The reference that effects are measured from: a made-up person who is typical of the barely approved.
// Each of its values is a knot or a category that the model holds already, so it is nobody's row.
import { z } from "zod";
import { mean, pickRows, rowsWhere, UNKNOWN } from "../arrays.ts";
import {
  type ColumnEncoding,
  categoriesIn,
  type Encoding,
  encode,
  FEWEST_PEOPLE,
  type Feature,
  PER_CELL,
} from "../data/index.ts";
import { orderOf } from "../sorting.ts";
import { logOddsAlone } from "./margins.ts";
import { type Population, sampleOf, spreadOver } from "./population.ts";

export const referenceSchema = z.strictObject({
  /** For each column, a place in `valuesOf`. */
  positions: z.array(z.int().min(0)),
  /** What their links add to the log-odds of the barely approved, on average. */
  links: z.number(),
});

export type Reference = z.infer<typeof referenceSchema>;

/** Null is a blank. */
export type Value = number | string | null;

/** The barely approved are this share of the approved, from the lowest score up. If that gives a denied reference, the next. */
const BANDS = [0.25, 0.5, 1];
const LEAST_BAND = 5 * FEWEST_PEOPLE;
const SAMPLED_ROWS = 2000;
/** A mean needs fewer rows than a median in every column, and each must be scored again. */
const SCORED_ROWS = 500;

/** What a column holds at each whole position. */
export function valuesOf(column: ColumnEncoding): Value[] {
  return [...(column.kind === "number" ? (column.bins?.knots ?? []) : categoriesIn(column)), null];
}

/** For a model of format 1, which stores none. It reads a blank as the column's mean. */
export function blankReference({ columns }: Encoding): Reference {
  return { positions: columns.map((column) => valuesOf(column).length - 1), links: 0 };
}

/** The cells of rows that hold, in each column, the values at the given positions. */
export function cellsAt(encoding: Encoding, rows: readonly (readonly number[])[]): Float32Array {
  const features = encoding.columns.map((column, index): Feature => {
    const values = valuesOf(column);
    if (column.kind === "number") {
      return {
        ...column,
        values: Float64Array.from(rows, (row) => Number(values[row[index]] ?? Number.NaN)),
      };
    }
    const codes = Int32Array.from(rows, (row) => (row[index] < values.length - 1 ? row[index] : UNKNOWN));
    return { kind: "category", name: column.name, names: categoriesIn(column), codes };
  });
  const table = { name: "The reference", nodeCount: rows.length, features, sensitiveFeatures: [] };
  return encode(table, encoding).cells;
}

/** How many of a column's cells lie nearest to each of its positions. */
function nearestCounts(cells: Float32Array, first: number, stride: number, positions: number): Int32Array {
  const counts = new Int32Array(positions);
  for (let at = first; at < cells.length; at += stride) counts[(cells[at] + 0.5) | 0]++;
  return counts;
}

/** Each number's median and each category's mode. A number is blank if most are. */
function typicalOf({ columns }: Encoding, cells: Float32Array): number[] {
  const stride = PER_CELL * columns.length;
  return columns.map((column, index) => {
    const counts = nearestCounts(cells, index * PER_CELL + 1, stride, valuesOf(column).length);
    if (column.kind === "category") return counts.indexOf(Math.max(...counts));
    const blank = counts.length - 1;
    let ahead = (cells.length / stride - counts[blank]) / 2;
    if (counts[blank] > 2 * ahead) return blank;
    return counts.findIndex((count) => {
      ahead -= count;
      return ahead <= 0;
    });
  });
}

function meanLinkEffect(population: Population, nodes: Int32Array): number {
  const sample = sampleOf(population, nodes);
  return mean(sample.logOdds) - mean(logOddsAlone(population.model, sample));
}

/** `nodes` are those to learn from. */
export function fitReference(population: Population, nodes: Int32Array): Reference {
  const { model, graph, logOdds, approved, cut } = population;
  const winners = pickRows(
    nodes,
    rowsWhere(nodes.length, (row) => approved[nodes[row]] === 1),
  );
  const pool = winners.length >= FEWEST_PEOPLE ? winners : nodes;
  const own = pickRows(logOdds, pool);
  const order = orderOf(own);
  for (let band = 0; ; band++) {
    const size = Math.min(pool.length, Math.max(LEAST_BAND, Math.ceil(BANDS[band] * pool.length)));
    const barely = pickRows(
      pool,
      rowsWhere(pool.length, (row) => own[row] <= own[order[size - 1]]),
    );
    const links = model.readsLinks ? meanLinkEffect(population, spreadOver(barely, SCORED_ROWS)) : 0;
    const positions = typicalOf(model.encoding, graph.cells(spreadOver(barely, SAMPLED_ROWS)));
    const [alone] = logOddsAlone(model, { count: 1, cells: cellsAt(model.encoding, [positions]) });
    if (alone + links >= cut || band === BANDS.length - 1) return { positions, links };
  }
}
