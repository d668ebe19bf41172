// How many deviations wide an interval must be.

export const CONFIDENCE = 0.95;
export const NORMAL_QUANTILE = 1.959964;

/** The normal distribution is integrated in slices of this width, from −8 to 8. */
const SLICE = 0.04;
const SLICE_COUNT = 400;

/** The chance that `count` normal draws span at most `width` slices: k ∫ φ(z) (Φ(z + w) − Φ(z))^(k − 1) dz. */
function chanceOfRange(count: number, width: number, masses: Float64Array, below: Float64Array): number {
  let chance = 0;
  for (let slice = 0; slice < SLICE_COUNT; slice++)
    chance += masses[slice] * ((below[slice + width] ?? 1) - below[slice]) ** (count - 1);
  return count * chance;
}

/**
 * How many deviations cover every pair of groups at once (Tukey's range).
 * The largest of many differences is large by chance, and would otherwise pass for a real gap.
 */
export function simultaneousQuantile(groupCount: number, confidence: number): number {
  if (groupCount === 2 && confidence === CONFIDENCE) return NORMAL_QUANTILE;
  const [masses, below] = [new Float64Array(SLICE_COUNT), new Float64Array(SLICE_COUNT)];
  for (let slice = 0, total = 0; slice < SLICE_COUNT; total += masses[slice++]) {
    const z = (slice - SLICE_COUNT / 2) * SLICE;
    masses[slice] = (SLICE * Math.exp(-(z ** 2) / 2)) / Math.sqrt(2 * Math.PI);
    below[slice] = total + masses[slice] / 2;
  }
  const chance = (width: number) => chanceOfRange(groupCount, width, masses, below);
  let [narrow, wide] = [0, SLICE_COUNT];
  while (wide - narrow > 1) {
    const middle = (narrow + wide) >> 1;
    if (chance(middle) < confidence) narrow = middle;
    else wide = middle;
  }
  const width = narrow + (confidence - chance(narrow)) / (chance(wide) - chance(narrow));
  return (width * SLICE) / Math.SQRT2;
}
