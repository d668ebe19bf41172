// 95% intervals for a rate, and for the gap and the ratio between groups' rates.

import type { Draws } from "../draws.ts";
import { rateOf, type Share } from "./tally.ts";

export const CONFIDENCE = 0.95;
export const NORMAL_QUANTILE = 1.959964;
const RANGE_DRAWS = 20_000;

export interface Interval {
  readonly low: number;
  readonly high: number;
}

export interface Rate extends Share, Interval {
  readonly value: number;
}

export const quantileOf = (sorted: Float64Array, share: number) =>
  sorted[Math.round(share * (sorted.length - 1))];

/** Wilson's interval, `z` deviations wide, which stays honest at rates of 0 and 1. */
export function rateWithInterval(share: Share, z = NORMAL_QUANTILE): Rate {
  const { count, of } = share;
  const centre = (count + z ** 2 / 2) / (of + z ** 2);
  const margin = (z * Math.sqrt((count * (of - count)) / of + z ** 2 / 4)) / (of + z ** 2);
  const [low, high] = [count === 0 ? 0 : centre - margin, count === of ? 1 : centre + margin];
  return { value: rateOf(share), low, high, count, of };
}

/**
 * How many deviations cover every pair of groups in every family at once (Tukey's range, by simulation).
 * The largest of many differences is large by chance, and would otherwise pass for a real gap.
 */
function simultaneousQuantile(groupCount: number, familyCount: number, draws: Draws): number {
  if (groupCount === 2 && familyCount === 1) return NORMAL_QUANTILE;
  const ranges = new Float64Array(RANGE_DRAWS).map(() => {
    let [lowest, highest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    for (let group = 0; group < groupCount; group++) {
      const draw = draws.normal();
      lowest = Math.min(lowest, draw);
      highest = Math.max(highest, draw);
    }
    return (highest - lowest) / Math.SQRT2;
  });
  return quantileOf(ranges.sort(), CONFIDENCE ** (1 / familyCount));
}

function* orderedPairs(families: readonly (readonly Share[])[], draws: Draws): Generator<[Rate, Rate]> {
  const z = simultaneousQuantile(families[0].length, families.length, draws);
  for (const shares of families) {
    const rates = shares.map((share) => rateWithInterval(share, z));
    for (const first of rates) for (const second of rates) if (first !== second) yield [first, second];
  }
}

/** From Newcombe's interval for each signed difference. It starts at 0 when the gap cannot be told from zero. */
export function gapInterval(families: readonly (readonly Share[])[], draws: Draws): Interval {
  let [low, high] = [0, 0];
  for (const [a, b] of orderedPairs(families, draws)) {
    low = Math.max(low, a.value - b.value - Math.hypot(a.value - a.low, b.high - b.value));
    high = Math.max(high, a.value - b.value + Math.hypot(a.high - a.value, b.value - b.low));
  }
  return { low, high };
}

/** For the lowest rate over the highest: the same construction, on logarithms. */
export function ratioInterval(shares: readonly Share[], draws: Draws): Interval {
  const factor = (first: number, second: number) => Math.exp(Math.hypot(Math.log(first), Math.log(second)));
  let [low, high] = [1, 1];
  for (const [a, b] of orderedPairs([shares], draws)) {
    if (b.count === 0) continue;
    const ratio = a.value / b.value;
    low = Math.min(low, a.count === 0 ? 0 : ratio / factor(a.value / a.low, b.high / b.value));
    high = Math.min(high, a.count === 0 ? a.high / b.low : ratio * factor(a.high / a.value, b.value / b.low));
  }
  return { low, high };
}
