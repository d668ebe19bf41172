// Sorts listed edges into rows of links without repeats, in steps between which a caller may pause.
import type { Links } from "../../sparse/index.ts";

const STEP_ENTRIES = 1 << 19;

/**
 * `ends` holds the two rows of each edge side by side, and is used up. Two counting sorts do the work: the matrix
 * is symmetric, so transposing it puts each row in order.
 */
export function* mergedLinks(ends: Int32Array, given: Float32Array | undefined, nodeCount: number) {
  const rowStart = new Int32Array(nodeCount + 1);
  yield* inSteps(ends.length, STEP_ENTRIES, (from, to) => {
    for (let end = from; end < to; end++) rowStart[ends[end] + 1]++;
  });
  for (let row = 0; row < nodeCount; row++) rowStart[row + 1] += rowStart[row];

  const unsorted = new Int32Array(ends.length);
  const unsortedWeights = given && new Float32Array(ends.length);
  const next = rowStart.slice();
  yield* inSteps(ends.length, STEP_ENTRIES, (from, to) => {
    for (let end = from; end < to; end++) {
      const entry = next[ends[end]]++;
      unsorted[entry] = ends[end ^ 1];
      if (unsortedWeights) unsortedWeights[entry] = given[end >> 1];
    }
  });

  // A repeat arrives right after its first listing, so it is merged on the way.
  const weights = given && new Float32Array(ends.length);
  const stepRows = Math.ceil((nodeCount * STEP_ENTRIES) / (ends.length + 1));
  next.set(rowStart);
  yield* inSteps(nodeCount, stepRows, (from, to) => {
    for (let row = from; row < to; row++) {
      for (let entry = rowStart[row]; entry < rowStart[row + 1]; entry++) {
        const other = unsorted[entry];
        const isRepeat = next[other] > rowStart[other] && ends[next[other] - 1] === row;
        const place = isRepeat ? next[other] - 1 : next[other]++;
        ends[place] = row;
        if (weights && unsortedWeights) weights[place] = Math.max(weights[place], unsortedWeights[entry]);
      }
    }
  });

  let kept = 0;
  yield* inSteps(nodeCount, stepRows, (from, to) => {
    for (let row = from; row < to; row++) {
      const first = rowStart[row];
      rowStart[row] = kept;
      if (first > kept) ends.copyWithin(kept, first, next[row]);
      if (first > kept) weights?.copyWithin(kept, first, next[row]);
      kept += next[row] - first;
    }
  });
  rowStart[nodeCount] = kept;
  const links: Links = { rowStart, neighbours: ends.slice(0, kept) };
  return weights ? { ...links, weights: weights.slice(0, kept) } : links;
}

function* inSteps(count: number, size: number, work: (from: number, to: number) => void) {
  for (let from = 0; from < count; from += size) yield work(from, Math.min(from + size, count));
}
