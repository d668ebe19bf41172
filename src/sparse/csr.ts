// Compressed sparse rows on the host: the index work that is done once, before any step.
import { accumulate } from "../arrays.ts";

/** The positions of a sparse matrix's entries, in compressed sparse rows, on the host. */
export interface Csr {
  readonly columnCount: number;
  readonly rowStart: Int32Array;
  readonly columns: Int32Array;
}

/** A pattern whose entries come from another: `origins` holds each one's position there. */
export interface DerivedCsr extends Csr {
  readonly origins: Int32Array;
}

/** With `bandRows`, each band of that many rows is transposed by itself, and the results are stacked. */
export function transposeCsr({ columnCount, rowStart, columns }: Csr, bandRows = 2 ** 30): DerivedCsr {
  const rowCount = rowStart.length - 1;
  const starts = new Int32Array(Math.max(1, Math.ceil(rowCount / bandRows)) * columnCount + 1);
  for (let first = 0, top = 1; first < rowCount; first += bandRows, top += columnCount) {
    const end = rowStart[Math.min(first + bandRows, rowCount)];
    for (let entry = rowStart[first]; entry < end; entry++) starts[top + columns[entry]]++;
  }
  const next = accumulate(starts).slice();
  const rows = new Int32Array(columns.length);
  const origins = new Int32Array(columns.length);
  for (let row = 0; row < rowCount; row++) {
    const top = Math.floor(row / bandRows) * columnCount;
    for (let entry = rowStart[row]; entry < rowStart[row + 1]; entry++) {
      const place = next[top + columns[entry]]++;
      rows[place] = row;
      origins[place] = entry;
    }
  }
  return { columnCount: rowCount, rowStart: starts, columns: rows, origins };
}

export function selectCsrRows({ columnCount, rowStart, columns }: Csr, rows: Int32Array): DerivedCsr {
  const starts = new Int32Array(rows.length + 1);
  for (let i = 0; i < rows.length; i++) starts[i + 1] = starts[i] + rowStart[rows[i] + 1] - rowStart[rows[i]];
  const kept = new Int32Array(starts[rows.length]);
  const origins = new Int32Array(kept.length);
  for (let i = 0; i < rows.length; i++) {
    for (let place = starts[i], entry = rowStart[rows[i]]; place < starts[i + 1]; place++, entry++) {
      kept[place] = columns[entry];
      origins[place] = entry;
    }
  }
  return { columnCount, rowStart: starts, columns: kept, origins };
}

/** Leaves out the entries whose value is 0, except on the diagonal. */
export function pruneCsr({ columnCount, rowStart, columns }: Csr, values: Float32Array): DerivedCsr {
  const starts = new Int32Array(rowStart.length);
  const kept = new Int32Array(columns.length);
  const origins = new Int32Array(columns.length);
  let count = 0;
  for (let row = 0; row < rowStart.length - 1; row++) {
    for (let entry = rowStart[row]; entry < rowStart[row + 1]; entry++) {
      // Written first and counted after, since a branch on a random mask cannot be predicted.
      kept[count] = columns[entry];
      origins[count] = entry;
      count += +(values[entry] !== 0) | +(columns[entry] === row);
    }
    starts[row + 1] = count;
  }
  return {
    columnCount,
    rowStart: starts,
    columns: kept.subarray(0, count),
    origins: origins.subarray(0, count),
  };
}
