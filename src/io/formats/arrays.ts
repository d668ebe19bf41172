// The named arrays and SciPy matrices of a .npy, a .npz or a folder of them.
import { InputError } from "../../errors.ts";
import { quoted } from "../../wording.ts";
import { DAMAGED, unreadable } from "../input/bytes.ts";
import type { Part } from "../input/open.ts";
import { cellText } from "../table/cells.ts";
import { type NumpyArray, parseNpy } from "./npy.ts";

export interface DenseArray {
  readonly name: string;
  /** A vector has one column, and further axes count as columns. */
  readonly rows: number;
  readonly columns: number;
  cell(row: number, column: number): unknown;
}

export interface SparseArray {
  readonly name: string;
  readonly rows: number;
  readonly columns: number;
  readonly entryCount: number;
  entries(): Generator<readonly [row: number, column: number, value: number]>;
}

export type NamedArray = DenseArray | SparseArray;

/** What `scipy.sparse.save_npz` writes. With a prefix, as in `adj_indptr`, one file holds several matrices. */
const SPARSE_PART = /^(?:(.*)[_.])?(data|indices|indptr|row|col|coords|offsets|shape|format)$/;

/** The names that PyG and the usual benchmarks give to what describes edges. */
export const isAboutEdges = ({ name }: NamedArray) => /^(edges?|adj|adjacency|links)($|_)/i.test(name);

export function namedArrays(path: string, parts: readonly Part[]): NamedArray[] {
  const arrays = new Map<string, NumpyArray>();
  for (const part of parts) {
    const name = part.name.replace(/\.npy(\.\w+)?$/i, "");
    if (arrays.has(name)) throw new InputError(`${path} has two arrays named ${quoted(name)}. Rename one.`);
    arrays.set(name, parseNpy(parts.length > 1 ? `${part.name} in ${path}` : path, part.bytes));
  }
  const matrices = new Map<string, Map<string, DenseArray>>();
  const dense: DenseArray[] = [];
  const prefixes = [...arrays.keys()].flatMap((name) => /^(?:(.*)[_.])?shape$/.exec(name)?.slice(1) ?? []);
  for (const [name, array] of arrays) {
    const [, prefix, part] = SPARSE_PART.exec(name) ?? [];
    if (part && prefixes.includes(prefix) && arrays.has(name.replace(/[a-z]+$/, "data"))) {
      const key = prefix ?? "x";
      matrices.set(key, (matrices.get(key) ?? new Map()).set(part, denseArray(path, name, array)));
    } else if (array.shape.length > 0) dense.push(denseArray(path, name, array));
  }
  return [...[...matrices].map(([name, parts]) => sparseArray(path, name, parts)), ...dense];
}

function denseArray(path: string, name: string, { shape, byColumn, at }: NumpyArray): DenseArray {
  const [rows = 1, ...rest] = shape;
  const columns = rest.reduce((product, length) => product * length, 1);
  const cell = (row: number, column: number) => {
    if (at) return at(byColumn ? column * rows + row : row * columns + column);
    throw new InputError(
      `${path}: the array ${quoted(name)} holds Python objects, records or another type that cannot be read. ` +
        "Save it with .astype(float) or .astype(str).",
    );
  };
  return { name, rows, columns, cell };
}

function sparseArray(path: string, name: string, parts: ReadonlyMap<string, DenseArray>): SparseArray {
  const format = cellText(parts.get("format")?.cell(0, 0) ?? (parts.has("indptr") ? "csr" : "coo"));
  const numbers = (part: string) => {
    const array = parts.get(part);
    if (array && ["csr", "csc", "coo"].includes(format))
      return { length: array.rows, at: (index: number) => Number(array.cell(index, 0)) };
    throw new InputError(`${path}: the matrix is not in CSR, CSC or COO form. Save it with .tocsr().`);
  };
  const [shape, data] = [numbers("shape"), numbers("data")];
  const [rows, columns] = [shape.at(0), shape.at(1)];
  const [major, minor] =
    format === "coo" ? [numbers("row"), numbers("col")] : [numbers("indptr"), numbers("indices")];

  function* entries() {
    for (let entry = 0, line = 0; entry < data.length; entry++) {
      if (format === "coo") line = major.at(entry);
      else while (major.at(line + 1) <= entry) line++;
      const row = format === "csc" ? minor.at(entry) : line;
      const column = format === "csc" ? line : minor.at(entry);
      if (!(row >= 0 && row < rows && column >= 0 && column < columns)) throw unreadable(path, DAMAGED);
      yield [row, column, data.at(entry)] as const;
    }
  }
  return { name, rows, columns, entryCount: data.length, entries };
}
