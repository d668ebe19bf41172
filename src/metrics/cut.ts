// Thresholds by rank, in linear time.

type Scores = Float32Array | Float64Array;

/** The score at which the weight of the highest ones reaches `wanted`, by quickselect. Reorders both arrays. */
function select(scores: Float64Array, weights: Float64Array, wanted: number, aboveAll: number) {
  let [count, above] = [scores.length, aboveAll];
  for (let round = 1; ; round++) {
    // Pivots step by the golden ratio, so that no usual order of the rows is a slow one.
    const pivot = scores[Math.floor(((round * 0.618034) % 1) * count)];
    let [higher, equal, lower] = [0, 0, 0];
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

const BUCKET_BITS = 14;
const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** A float's leading bits, arranged so that a higher score never has a lower bucket. */
function bucketOf(score: number): number {
  // Adding 0 turns −0 into 0.
  float[0] = score + 0;
  return (floatBits[0] ^ ((floatBits[0] >> 31) | 0x80000000)) >>> (32 - BUCKET_BITS);
}

/** The buckets from `low` to `high` hold the score that `share` of the weight reaches, and its two neighbours. */
function bucketsAround(scores: Scores, share: number, weights?: Float32Array) {
  const masses = new Float64Array(2 ** BUCKET_BITS);
  let total = 0;
  for (let row = 0; row < scores.length; row++) {
    const weight = weights ? weights[row] : 1;
    if (Number.isNaN(scores[row]) || !(weight > 0)) continue;
    masses[bucketOf(scores[row])] += weight;
    total += weight;
  }
  if (total === 0) throw new RangeError("cutAtShare: no row has both a score and a weight.");
  const wanted = share * total;
  const filled: number[] = [];
  for (let bucket = masses.length - 1; bucket >= 0; bucket--) if (masses[bucket] > 0) filled.push(bucket);
  let [first, above] = [0, 0];
  while (first + 2 < filled.length && above + masses[filled[first]] + masses[filled[first + 1]] < wanted)
    above += masses[filled[first++]];
  return { high: filled[first], low: filled[first + 2] ?? 0, above, wanted };
}

/** The score that `share` of the weight reaches, with the weight above it and at it, and its two neighbours. */
function rankAt(scores: Scores, share: number, weights?: Float32Array) {
  const { low, high, above, wanted } = bucketsAround(scores, share, weights);
  const near: number[] = [];
  const masses: number[] = [];
  for (let row = 0; row < scores.length; row++) {
    // One unsigned comparison, because a processor cannot guess on which side a row lies.
    if ((bucketOf(scores[row]) - low) >>> 0 > high - low) continue;
    const weight = weights ? weights[row] : 1;
    if (Number.isNaN(scores[row]) || !(weight > 0)) continue;
    near.push(scores[row]);
    masses.push(weight);
  }
  const found = select(new Float64Array(near), new Float64Array(masses), wanted, above);
  let [next, previous] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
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
