// Picking rows. Their gradients are gathered too, and so need no atomics.
import { accumulate } from "../arrays.ts";
import { epilogueArguments } from "./epilogue.ts";
import { full } from "./map.ts";
import { Scope, scope } from "./scope.ts";
import { shapeError, sizeOf } from "./shape.ts";
import { noGradient, record } from "./tape.ts";
import { Indices, indices, Tensor } from "./tensor.ts";

/** Distinct rows out of `total`, in some order. */
export class Selection extends Scope {
  readonly count: number;
  readonly total: number;
  /** The picked rows; only the first `count` are read. */
  readonly picked: Indices;
  /** For each of the `total` rows, its place among the picked ones, or a number out of their range. */
  readonly places: Indices;
  /** The picked rows on the host. A selection drawn on the device has none. */
  readonly rows: Int32Array | undefined;

  constructor(count: number, picked: Indices, places: Indices, rows?: Int32Array) {
    super(picked.device);
    this.count = count;
    this.total = places.length;
    this.picked = picked.moveTo(this);
    this.places = places.moveTo(this);
    this.rows = rows;
  }

  /** The picked rows, copied from the device if they were drawn there. */
  toArray(): Int32Array {
    return this.rows ?? this.picked.toArray().subarray(0, this.count);
  }

  static of(rows: ArrayLike<number>, total: number): Selection {
    const picked = Int32Array.from(rows);
    const places = new Int32Array(total).fill(-1);
    for (let place = 0; place < picked.length; place++) {
      const row = picked[place];
      if (places[row] !== -1) throw new RangeError(`Row ${row} is picked twice, or is not below ${total}.`);
      places[row] = place;
    }
    return new Selection(picked.length, indices(picked), indices(places), picked);
  }
}

/** Row i is the sum of the rows of x that the i-th `terms` indices name, if in range. It has no gradient. */
export function lookUp(x: Tensor, index: Indices, count = index.length, terms = 1): Tensor {
  return record(sumRows(x, index, count, terms), noGradient("lookUp", x));
}

function sumRows(x: Tensor, index: Indices, count = index.length, terms = 1): Tensor {
  const { device } = x;
  const out = Tensor.empty(x.shape.with(0, count), device);
  device.run(
    "Gather",
    count,
    x.rows,
    sizeOf(x.shape, 1),
    terms,
    index.on(device),
    x.on(device),
    out.on(device),
  );
  return out;
}

/** The picked rows of x; all of them when there is no selection. A list of row numbers may repeat some. */
export function gather(x: Tensor, selection: Selection | Indices | ArrayLike<number> | undefined): Tensor {
  if (!selection) return x;
  if (selection instanceof Indices) return gatherListed(x, selection.toArray());
  if (!(selection instanceof Selection)) return gatherListed(x, selection);
  if (x.rows !== selection.total)
    throw shapeError("gather", `the tensor must have ${selection.total} rows`, x.shape);
  return record(sumRows(x, selection.picked, selection.count), [
    x,
    (gradient) => sumRows(gradient, selection.places),
    [selection],
  ]);
}

function gatherListed(x: Tensor, listed: ArrayLike<number>): Tensor {
  const rows = Int32Array.from(listed, (row) => {
    if (Number.isInteger(row) && row >= 0 && row < x.rows) return row;
    throw shapeError("gather", `the tensor must have a row ${row}`, x.shape);
  });
  const out = scope(() => sumRows(x, indices(rows)), x.device);
  return record(out, [x, (gradient) => sumByRow(gradient, rows, x.rows), []]);
}

/** Row r is the sum of the parts whose place in `rows` holds r: a product with a sparse matrix of ones. */
function sumByRow(parts: Tensor, rows: Int32Array, total: number): Tensor {
  const starts = new Int32Array(total + 1);
  for (const row of rows) starts[row]++;
  accumulate(starts);
  // Filling each row from its end leaves `starts` at its beginning.
  const places = new Int32Array(rows.length);
  for (let place = rows.length - 1; place >= 0; place--) places[--starts[rows[place]]] = place;

  const { shape, device } = parts;
  const [rowStart, columns] = [starts, places].map((values) => indices(values).on(device));
  const pattern = [total, rows.length, rows.length, rowStart, columns] as const;
  const operands = [sizeOf(shape, 1), full([rows.length], 1).on(device), parts.on(device)] as const;
  const out = Tensor.empty(shape.with(0, total), device);
  device.run("Spmm", ...pattern, ...operands, ...epilogueArguments({}, out, device), out.on(device));
  return out;
}

/** The inverse of `gather`: puts each row back in its place, with zeros between. */
export function scatter(x: Tensor, selection: Selection): Tensor {
  if (x.rows !== selection.count)
    throw shapeError("scatter", `the tensor must have ${selection.count} rows`, x.shape);
  return record(sumRows(x, selection.places), [x, (gradient) => gather(gradient, selection), [selection]]);
}

/** [rows, 2, width]: each row of x beside the row that a shuffle picks. It is `stack` of x and `gather`, in one pass. */
export function besideShuffled(x: Tensor, shuffle: Selection): Tensor {
  const { rows, width, device } = x;
  if (x.shape.length !== 2 || shuffle.count !== rows || shuffle.total !== rows) {
    throw shapeError("besideShuffled", `the matrix must have ${shuffle.count} rows`, x.shape);
  }
  const [pairs, places] = [new Indices(2 * rows, device), new Indices(2 * rows, device)];
  device.run(
    "PairRows",
    rows,
    shuffle.picked.on(device),
    shuffle.places.on(device),
    pairs.on(device),
    places.on(device),
  );
  const ofX = (gradient: Tensor) => sumRows(gradient.detach([2 * rows, width]), places, rows, 2);
  return record(
    scope(() => sumRows(x, pairs).detach([rows, 2, width])),
    [x, ofX],
  );
}
