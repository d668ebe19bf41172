// From encoded cells to the matrix of features that message passing reads, with an indicator for each category.

import { everyRow, sum } from "../arrays.ts";
import type { Csr } from "../sparse/index.ts";
import { PER_CELL } from "./encode.ts";
import { type CategoryEncoding, type Encoding, widthOf } from "./encoding.ts";
import { scaled } from "./scale.ts";

/** X = departures + 1·usualᵀ. A category is then one entry, however many values its column has. */
export interface SparseFeatures {
  readonly csr: Csr;
  readonly departures: Float32Array;
  readonly usual: Float32Array;
}

/** Row-major, as wide as `encodedNames`. */
export function denseFeatures(
  cells: Float32Array,
  encoding: Encoding,
  rows = everyRow(cells.length / PER_CELL / encoding.columns.length),
): Float32Array {
  const { columns } = encoding;
  const width = sum(columns.map(widthOf));
  if (width === 0) return new Float32Array(rows.length).fill(1);
  const values = new Float32Array(rows.length * width);
  for (let i = 0, at = 0; i < rows.length; i++) {
    for (
      let index = 0, cell = rows[i] * columns.length * PER_CELL;
      index < columns.length;
      index++, cell += PER_CELL
    ) {
      const column = columns[index];
      if (column.kind === "number") values[at++] = cells[cell];
      else at = writeIndicators(column, cells[cell], values, at);
    }
  }
  return values;
}

const isBlank = ({ indicators, baseline }: CategoryEncoding, slot: number) =>
  slot === indicators.length + +(baseline !== undefined);

function writeIndicators(column: CategoryEncoding, slot: number, values: Float32Array, at: number): number {
  const { indicators } = column;
  const blank = isBlank(column, slot);
  for (let own = 0; own < indicators.length; own++) {
    values[at + own] = scaled(blank ? Number.NaN : +(own === slot), indicators[own].scale);
  }
  return at + indicators.length;
}

/** For the scaling "rank", under which a blank among many categories sets no indicator. */
export function sparseFeatures(cells: Float32Array, { columns }: Encoding, rows: Int32Array): SparseFeatures {
  const usual = Float32Array.from(
    columns.flatMap((column) =>
      column.kind === "number" ? 0 : column.indicators.map(({ scale }) => scaled(0, scale)),
    ),
  );
  const rowStart = new Int32Array(rows.length + 1);
  const features = new Int32Array(rows.length * columns.length);
  const departures = new Float32Array(features.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    for (let index = 0, first = 0; index < columns.length; first += widthOf(columns[index++])) {
      const column = columns[index];
      const cell = cells[(rows[i] * columns.length + index) * PER_CELL];
      features[count] = column.kind === "category" && cell < column.indicators.length ? first + cell : first;
      departures[count] = column.kind === "number" ? cell : departureOf(column, cell);
      count += +(departures[count] !== 0);
    }
    rowStart[i + 1] = count;
  }
  const csr = { columnCount: usual.length, rowStart, columns: features.subarray(0, count) };
  return { csr, departures: departures.subarray(0, count), usual };
}

function departureOf(column: CategoryEncoding, slot: number): number {
  if (slot < column.indicators.length) return column.indicators[slot].scale.factor;
  const { scale } = column.indicators[0];
  return isBlank(column, slot) ? scale.missing - scaled(0, scale) : 0;
}
