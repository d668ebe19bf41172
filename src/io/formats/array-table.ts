// NumPy's arrays as a table: a vector is a column, and a matrix `x` gives the columns x_0, x_1 and so on.

import { sum } from "../../arrays.ts";
import { InputError, option } from "../../errors.ts";
import { counted, listed } from "../../wording.ts";
import type { Part } from "../input/open.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import { checkSize } from "../table/table.ts";
import { type Chunks, inSlices, SLICE_ROWS, type ValueTable } from "../table/values.ts";
import { pacer, type Watch } from "../watch.ts";
import { type DenseArray, isAboutEdges, type NamedArray, namedArrays, type SparseArray } from "./arrays.ts";

/** PyG marks a split with one mask for each part. */
const MASKS = { train: /^train_mask$/, val: /^(val|valid|validation)_mask$/, test: /^test_mask$/ };

const isMask = ({ name }: NamedArray) => Object.values(MASKS).some((pattern) => pattern.test(name));

export function arrayTable(path: string, parts: readonly Part[], watch: Watch): ValueTable {
  const all = namedArrays(path, parts);
  const arrays = all.filter((array) => !isAboutEdges(array));
  if (arrays.length === 0) throw new InputError(`${path} holds no array with a row per person.`);
  const rowCount = arrays.reduce((a, b) => (b.rows * b.columns > a.rows * a.columns ? b : a)).rows;
  const fitting = arrays.filter(({ rows }) => rows === rowCount);
  const width = sum(fitting.map(({ columns }) => columns));
  checkLimit(path, width, LIMITS.columns, "columns", "Keep the ones that matter.");
  checkSize(path, rowCount, width);

  const columns = fitting.filter((array) => !isMask(array)).flatMap((array) => columnsOf(array, watch));
  const masks = fitting.filter((array): array is DenseArray => isMask(array) && "cell" in array);
  if (masks.length > 0) columns.push({ heading: "split", chunks: () => splitOf(masks, rowCount) });

  const misfits = arrays.filter(({ rows }) => rows !== rowCount).map(({ name }) => name);
  const leftOut =
    misfits.length > 0 && `Left out ${listed(misfits)}, for want of ${counted(rowCount, "row")}.`;
  const hasEdges = arrays.length < all.length && `Its edges are read only where ${option("edges")} names it.`;
  return {
    headings: columns.map(({ heading }) => heading),
    rowCount,
    notes: [leftOut, hasEdges].filter((note) => note !== false),
    remedy: leftOut || undefined,
    onRequest: { names: masks.length > 0 ? ["split"] : [], what: "made from the masks" },
    chunksOf: (column) => columns[column].chunks(),
  };
}

function columnsOf(array: NamedArray, watch: Watch): { heading: string; chunks(): Chunks }[] {
  const chunksOf =
    "cell" in array
      ? (column: number) => inSlices({ length: array.rows }, (_, row) => array.cell(row, column))
      : sparseColumns(array, watch);
  return Array.from({ length: array.columns }, (_, column) => ({
    heading: array.columns === 1 ? array.name : `${array.name}_${column}`,
    chunks: () => chunksOf(column),
  }));
}

/** Sorts the entries by column once, and fills in the zeros of one column at a time. */
function sparseColumns(matrix: SparseArray, watch: Watch): (column: number) => Chunks {
  let sorting: Promise<number[][]> | undefined;
  async function byColumn() {
    const lists = Array.from({ length: matrix.columns }, (): number[] => []);
    const pause = pacer(watch);
    let count = 0;
    for (const [row, column, value] of matrix.entries()) {
      lists[column].push(row, value);
      if (++count % SLICE_ROWS === 0) await pause();
    }
    return lists;
  }
  return async function* (column) {
    sorting ??= byColumn();
    const list = (await sorting)[column];
    const values = new Float64Array(matrix.rows);
    for (let at = 0; at < list.length; at += 2) values[list[at]] += list[at + 1];
    yield values;
  };
}

/** Of several splits side by side, the first. */
function splitOf(masks: readonly DenseArray[], length: number): Chunks {
  const parts = masks.map(({ name }) => Object.entries(MASKS).find(([, pattern]) => pattern.test(name))?.[0]);
  return inSlices({ length }, (_, row) => parts.filter((_, at) => Number(masks[at].cell(row, 0))).join("+"));
}
