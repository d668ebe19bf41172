// The largest inputs that are accepted.
import { InputError } from "../errors.ts";
import { counted } from "../wording.ts";

export const LIMITS = {
  nodes: 10_000_000,
  /** As listed, before repeats are merged. */
  edges: 500_000_000,
  columns: 50_000,
  /** Rows × columns, in a table and after encoding. */
  cells: 2_000_000_000,
  /** In one column, among those that at least 10 rows hold. */
  categories: 100_000,
  classes: 100,
  groups: 100,
  lineLength: 16_000_000,
  /** The header of a model, or the footer of a Parquet file. */
  headerBytes: 16_000_000,
  /** A format that cannot be streamed: Parquet, NumPy or zip. */
  wholeFileBytes: 4_000_000_000,
  /** The markup of a workbook, unpacked. */
  workbookBytes: 250_000_000,
  /** Files in a folder or an archive, and tensors in a model. */
  parts: 10_000,
  /** A packed file may unpack to this many times its size, plus `freeBytes`. */
  inflation: 200,
  freeBytes: 16_000_000,
  /** Empty lines, beyond one for each row or edge. Excel may save a million below a table. */
  emptyLines: 1_100_000,
  /** Rows × columns of a sheet, out to its last cell. */
  sheetCells: 50_000_000,
  /** Rows² × features when each row is linked to its nearest. */
  nearestWork: 2e13,
} as const;

export function checkLimit(place: string, count: number, limit: number, things: string, remedy: string) {
  if (count > limit) {
    throw new InputError(`${place} is over the limit of ${counted(limit, things, things)}. ${remedy}`);
  }
}

export const checkHeaderSize = (path: string, bytes: number, remedy: string) =>
  checkLimit(`The header of ${path}`, bytes, LIMITS.headerBytes, "bytes", remedy);

/** Real tables shrink to a twentieth or so. A file made to exhaust memory shrinks to a thousandth. */
export function checkInflation(path: string, unpacked: number, packed: number, remedy: string): void {
  if (unpacked <= LIMITS.freeBytes + LIMITS.inflation * packed) return;
  throw new InputError(
    `${path} unpacks to over ${LIMITS.inflation} times its size, which is the limit. ${remedy}`,
  );
}

export const checkEmptyLines = (path: string, empty: number, filled: number) =>
  checkLimit(path, empty - filled, LIMITS.emptyLines, "empty lines", "Remove them.");
