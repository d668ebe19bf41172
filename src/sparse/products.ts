// Products with a sparse matrix.
import {
  type Epilogue,
  epilogueArguments,
  record,
  recordProduct,
  sameShape,
  shapeError,
  sizeOf,
  sum,
  Tensor,
} from "../autograd/index.ts";
import { SparseMatrix } from "./matrix.ts";
import type { Pattern } from "./pattern.ts";

const BAND_ROWS = 1024;
/** With fewer, x fits in the cache as it is. */
const LEAST_BANDS = 16;
/** To a column of a band. With fewer, adding up the bands costs more than they save. */
const LEAST_BAND_ENTRIES = 32;

/** matrix · x along x's first axis. Its other axes, such as several views of a node, share the one pass. */
export function spmm(matrix: SparseMatrix, x: Tensor, epilogue: Epilogue = {}): Tensor {
  const { pattern, values, rowCount, columnCount, device } = matrix;
  if (x.shape.length < 2 || x.rows !== columnCount) {
    throw shapeError(
      "spmm",
      "x must be a matrix with a row for each column",
      [rowCount, columnCount],
      x.shape,
    );
  }
  const out = Tensor.empty(x.shape.with(0, rowCount), device);
  const operands = [sizeOf(x.shape, 1), values.on(device), x.on(device)] as const;
  device.run(
    "Spmm",
    ...pattern.arguments,
    ...operands,
    ...epilogueArguments(epilogue, out, device),
    out.on(device),
  );
  return recordProduct(
    out,
    epilogue,
    [x, (gradient) => transposedProduct(matrix, gradient), [matrix]],
    [values, (gradient) => edgeDot(pattern, flatRows(gradient), flatRows(x)), [pattern, x]],
  );
}

const flatRows = (x: Tensor) => x.detach([x.rows, sizeOf(x.shape, 1)]);

/** Each long row of a tall matrix's transpose would sweep all of x. In bands, they share what is in the cache. */
function transposedProduct(matrix: SparseMatrix, x: Tensor): Tensor {
  const { rowCount, columnCount, pattern } = matrix;
  const bands = Math.ceil(rowCount / BAND_ROWS);
  const isTall = bands >= LEAST_BANDS && columnCount <= BAND_ROWS;
  if (!isTall || pattern.entryCount < LEAST_BAND_ENTRIES * bands * columnCount)
    return spmm(matrix.transposed(), x);
  const parts = spmm(matrix.transposedInBands(BAND_ROWS), x);
  return sum(parts.detach([bands, parts.size / bands]), 0).detach(x.shape.with(0, columnCount));
}

/** left[i] · right[j] for each entry (i, j) of the pattern. */
export function edgeDot(pattern: Pattern, left: Tensor, right: Tensor): Tensor {
  const { rowCount, columnCount, device } = pattern;
  if (!sameShape(left.shape, [rowCount, left.width]) || !sameShape(right.shape, [columnCount, left.width])) {
    throw shapeError(
      "edgeDot",
      `shapes must be [${rowCount}, w] and [${columnCount}, w]`,
      left.shape,
      right.shape,
    );
  }
  const out = Tensor.empty([pattern.entryCount], device);
  device.run("EdgeDot", ...pattern.arguments, left.width, left.on(device), right.on(device), out.on(device));
  const ofRight = (gradient: Tensor) => {
    const transposed = pattern.transposed();
    return spmm(new SparseMatrix(transposed.pattern, transposed.carry(gradient)), left);
  };
  return record(
    out,
    [left, (gradient) => spmm(new SparseMatrix(pattern, gradient), right)],
    [right, ofRight],
  );
}
