// Thresholds by rank, in linear time.

import { pickRows, rowsWhere } from "../arrays.ts";
import { floatKeys, type Floats as Scores } from "../sorting.ts";

/** The score at which the weight of the highest ones reaches `wanted`, by quickselect. Reorders both arrays. */
function select(scores: Float64Array, weights: Float64Array, wanted: number, aboveAll: number) {
  let count = scores.length;
  let above = aboveAll;
  for (let round = 1; ; round++) {
    // Pivots step by the golden ratio, so that no usual order of the rows is a slow one.
    const pivot = scores[Math.floor(((round * 0.618034) % 1) * count)];
    let higher = 0;
    let equal = 0;
    let lower = 0;
    for (let index = 0; index < count; index++) {
      if (scores[index] > pivot) higher += weights[index];
      else if (scores[index] < pivot) lower += weights[index];
      else equal += weights[index];
    }
    const goesUp = higher > 0 && above + higher >= wanted;
    if (!goesUp && (lower === 0 || above + higher + equal >= wanted))
      return { score: pivot, above: above + higher, equal };
    if (!goesUp) above += higher + equal;

    let kept = 0;
    for (let index = 0; index < count; index++) {
      if (goesUp ? scores[index] <= pivot : scores[index] >= pivot) continue;
      weights[kept] = weights[index];
      scores[kept++] = scores[index];
    }
    count = kept;
  }
}

/** A score's bucket is the leading bits of its key. */
const BUCKET_SHIFT = 18;
const BUCKETS = 2 ** (32 - BUCKET_SHIFT);
const NAN_BUCKET = BUCKETS - 1;

function massesByBucket(keys: Int32Array, weights?: Float32Array): Float64Array {
  const masses = new Float64Array(BUCKETS);
  for (let row = 0; row < keys.length; row++) {
    const weight = weights ? weights[row] : 1;
    if (weight > 0) masses[keys[row] >>> BUCKET_SHIFT] += weight;
  }
  return masses;
}

/** The buckets from `low` to `high` hold the score that `share` of the weight reaches, and its two neighbours. */
function bucketsAround(masses: Float64Array, share: number) {
  const filled = rowsWhere(NAN_BUCKET, (bucket) => masses[bucket] > 0).reverse();
  if (filled.length === 0) throw new RangeError("cutAtShare: no row has both a score and a weight.");
  const wanted = share * filled.reduce((total, bucket) => total + masses[bucket], 0);
  let first = 0;
  let above = 0;
  while (first + 2 < filled.length && above + masses[filled[first]] + masses[filled[first + 1]] < wanted)
    above += masses[filled[first++]];
  return { high: filled[first], low: filled.at(first + 2) ?? 0, above, wanted };
}

function rowsBetween(low: number, high: number, keys: Int32Array, weights?: Float32Array): Int32Array {
  const rows: number[] = [];
  for (let row = 0; row < keys.length; row++) {
    const bucket = keys[row] >>> BUCKET_SHIFT;
    // One comparison, because a processor cannot guess on which side a row lies.
    if (((bucket - low) | (high - bucket)) >= 0 && (!weights || weights[row] > 0)) rows.push(row);
  }
  return new Int32Array(rows);
}

/** The score that `share` of the weight reaches, with the weight above it and at it, and its two neighbours. */
function rankAt(scores: Scores, share: number, weights?: Float32Array) {
  const keys = floatKeys(scores);
  const { low, high, above, wanted } = bucketsAround(massesByBucket(keys, weights), share);
  const rows = rowsBetween(low, high, keys, weights);
  const near = new Float64Array(pickRows(scores, rows));
  const masses = weights ? new Float64Array(pickRows(weights, rows)) : new Float64Array(rows.length).fill(1);
  const found = select(near.slice(), masses, wanted, above);
  let next = Number.POSITIVE_INFINITY;
  let previous = Number.NEGATIVE_INFINITY;
  for (const score of near) {
    if (score > found.score && score < next) next = score;
    if (score < found.score && score > previous) previous = score;
  }
  return { ...found, wanted, next, previous };
}

/** Halfway, unless rounding would put that on the lower score. */
const between = (lower: number, upper: number) => ((lower + upper) / 2 > lower ? (lower + upper) / 2 : upper);

/**
 * The cut between two distinct scores at which the share of rows with `score >= cut` is nearest to `share`.
 * Equal scores are never parted. Everyone passes only if `share` is 1 or all scores are equal. NaN is skipped.
 */
export function cutAtShare(scores: Scores, share: number, weights?: Float32Array): number {
  const { score, above, equal, wanted, next, previous } = rankAt(scores, share, weights);
  const [isHighest, isLowest] = [next === Number.POSITIVE_INFINITY, previous === Number.NEGATIVE_INFINITY];
  if (isLowest && (isHighest || share >= 1)) return score;
  const passes = isHighest || (!isLowest && above + equal - wanted <= wanted - above);
  return passes ? between(previous, score) : between(score, next);
}

/** The cut that passes the scores above the median and no others: infinite, if none is above. */
export function cutAboveMedian(scores: Scores, weights?: Float32Array): number {
  const { score, above, equal, wanted, next, previous } = rankAt(scores, 0.5, weights);
  return above + equal === wanted ? between(previous, score) : between(score, next);
}
