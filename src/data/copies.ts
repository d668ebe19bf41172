// Tells copies of one person's row from rows that are equal by chance.

import { everyRow, rowsWhere } from "../arrays.ts";
import type { FeatureTable } from "./feature-table.ts";
import { cellBits, contentOf, rowKeys } from "./row-keys.ts";

/** A repeat is a copy if chance would put that row in the table less often than this. */
const BY_CHANCE = 0.01;
/** A row that fills more of the table than this is a kind of person, such as an empty profile. */
const LARGEST_SHARE = 0.01;
const ALWAYS_POSSIBLE = 10;
/** The values' frequencies are taken from this many different rows. */
const SAMPLE_ROWS = 1000;

/**
 * For each row, the one that stands for all of its copies; itself if it has none. A model that trains on one copy
 * would recognise another, so they belong in one part of a split. Tables of few, coarse columns repeat rows by
 * nature, and those are no copies. Only the rows in `order` count, as `contentOrder` gives them.
 */
export function copiesOf(table: FeatureTable, order: Int32Array): Int32Array {
  const keys = rowKeys(table);
  const starts = rowsWhere(order.length, (at) => at === 0 || keys[order[at]] !== keys[order[at - 1]]);
  const sizeOf = (run: number) => (starts[run + 1] ?? order.length) - starts[run];
  const most = Math.max(ALWAYS_POSSIBLE, LARGEST_SHARE * order.length);
  const repeated = rowsWhere(starts.length, (run) => sizeOf(run) > 1 && sizeOf(run) <= most);

  // Keys are hashes, so the first rows in their order are a random sample.
  const sample = starts.subarray(0, SAMPLE_ROWS).map((at) => order[at]);
  const suspects = repeated.map((run) => order[starts[run]]);
  const areRare = rarerThan(BY_CHANCE / starts.length, table, suspects, sample);

  const originals = everyRow(table.nodeCount);
  repeated.forEach((run, index) => {
    if (!areRare[index]) return;
    for (let at = starts[run]; at < starts[run] + sizeOf(run); at++) originals[order[at]] = suspects[index];
  });
  return originals;
}

/** Whether each row's probability is under `limit`, were each cell drawn by itself from the sample's column. */
function rarerThan(limit: number, table: FeatureTable, rows: Int32Array, sample: Int32Array): boolean[] {
  const probabilities = new Float64Array(rows.length).fill(1);
  const scratch = new Int32Array(table.nodeCount);
  let open = rows.map((_, index) => index);
  for (const feature of contentOf(table)) {
    if (open.length === 0) break;
    const bits = cellBits(feature, scratch);
    const counts = new Map<number, number>();
    for (const row of sample) counts.set(bits[row], (counts.get(bits[row]) ?? 0) + 1);
    let left = 0;
    for (const index of open) {
      probabilities[index] *= (counts.get(bits[rows[index]]) ?? 1) / sample.length;
      if (probabilities[index] >= limit) open[left++] = index;
    }
    open = open.subarray(0, left);
  }
  return Array.from(probabilities, (probability) => probability < limit);
}
