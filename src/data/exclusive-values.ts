// Finds columns with a value that one group alone holds, as "Wife" or maternity leave does.

import { type Categories, sum, tally } from "../arrays.ts";
import type { Feature } from "./feature-table.ts";
import { FEWEST_PEOPLE } from "./id-columns.ts";

/** Real tables hold a few slips, such as a male wife. */
const NEARLY_ALL = 0.99;
/** A large group holds a rare value alone by chance. That must be less likely than this. */
const BY_CHANCE = 1e-6;
/** Numbers are taken for codes if they are whole, and from 0 to this. */
const LARGEST_CODE = 255;
/** A longer table is sampled at even steps. */
const MOST_ROWS = 20_000;

export function exclusiveValueTest(groups: Categories): (feature: Feature) => boolean {
  const sizes = tally(groups);
  const total = sum(sizes);
  return (feature) => {
    const counts = sizes.length > 1 ? crossCounts(feature, groups) : new Int32Array();
    for (let start = 0; start < counts.length; start += sizes.length) {
      let holders = 0;
      for (let group = 0; group < sizes.length; group++) holders += counts[start + group];
      if (holders < FEWEST_PEOPLE) continue;
      const holdsAlone = (size: number, group: number) =>
        counts[start + group] >= NEARLY_ALL * holders &&
        // The odd outsider is no slip where hardly more were to be expected.
        (holders - counts[start + group]) * 10 <= holders * (1 - size / total) &&
        (size / total) ** holders < BY_CHANCE;
      if (sizes.some(holdsAlone)) return true;
    }
    return false;
  };
}

/** [values, groups]; empty for a column of quantities. */
function crossCounts(feature: Feature, { names, codes }: Categories): Int32Array {
  const isCategory = feature.kind === "category";
  const values = isCategory ? feature.codes : feature.values;
  const counts = new Int32Array((isCategory ? feature.names.length : LARGEST_CODE + 1) * names.length);
  // An odd step keeps both groups of a table in which they alternate.
  const step = Math.floor(codes.length / MOST_ROWS) | 1;
  for (let row = 0; row < codes.length; row += step) {
    const value = values[row];
    if (!(value >= 0) || codes[row] < 0) continue;
    if (!isCategory && value !== (value & LARGEST_CODE)) return new Int32Array();
    counts[value * names.length + codes[row]]++;
  }
  return counts;
}
