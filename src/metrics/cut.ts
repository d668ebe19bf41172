// Thresholds by rank, in linear time.

type Scores = Float32Array | Float64Array;

/** The score at which the weight of the highest ones reaches `wanted`, by quickselect. Reorders both arrays. */
function select(scores: Float64Array, weights: Float64Array, wanted: number) {
  let [count, above] = [scores.length, 0];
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

/** The score that `share` of the weight reaches, with the weight above it and at it, and its two neighbours. */
function rankAt(scores: Scores, share: number, weights?: Float32Array) {
  const [values, masses] = [new Float64Array(scores.length), new Float64Array(scores.length)];
  let [count, total] = [0, 0];
  for (let row = 0; row < scores.length; row++) {
    const weight = weights ? weights[row] : 1;
    if (Number.isNaN(scores[row]) || !(weight > 0)) continue;
    values[count] = scores[row];
    masses[count++] = weight;
    total += weight;
  }
  if (count === 0) throw new RangeError("cutAtShare: no row has both a score and a weight.");
  const wanted = share * total;
  const found = select(values.subarray(0, count), masses, wanted);
  let [next, previous] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let row = 0; row < scores.length; row++) {
    if (weights && !(weights[row] > 0)) continue;
    const score = scores[row];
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
