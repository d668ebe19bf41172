// 95% intervals for a rate, and for the gap and the ratio between groups' rates.
import type { Family } from "./gaps.ts";
import { CONFIDENCE, NORMAL_QUANTILE, simultaneousQuantile } from "./quantiles.ts";
import { effectiveSize, type RateKind, rateOf, type Share, type Tallies } from "./tally.ts";

export interface Interval {
  readonly low: number;
  readonly high: number;
}

export interface Estimate extends Interval {
  readonly value: number;
}

export interface Rate extends Share, Estimate {}

/** Wilson's interval, `z` deviations wide, which stays honest at rates of 0 and 1. `squares` is Σ weight². */
export function rateWithInterval({ count, of }: Share, squares = of, z = NORMAL_QUANTILE): Rate {
  const [value, size] = [rateOf({ count, of }), effectiveSize(of, squares)];
  const centre = (value * size + z ** 2 / 2) / (size + z ** 2);
  const margin = (z * Math.sqrt(size * value * (1 - value) + z ** 2 / 4)) / (size + z ** 2);
  return {
    value,
    low: value === 0 ? 0 : centre - margin,
    high: value === 1 ? 1 : centre + margin,
    count,
    of,
  };
}

/** Of two estimated groups' rates, by the delta method: Σ a b (hit − rate₁)(hit − rate₂) / (Σ a Σ b). */
function covariance({ byGroup, products }: Tallies, kind: RateKind, one: number, other: number): number {
  if (!products) return 0;
  const [first, second, both] = [kind(byGroup[one]), kind(byGroup[other]), kind(products(one, other))];
  const [a, b] = [rateOf(first), rateOf(second)];
  return (both.count * (1 - a) * (1 - b) + (both.of - both.count) * a * b) / (first.of * second.of);
}

/** An estimated group's rate also carries the noise of other groups' rows, which Wilson's interval knows nothing of. */
export function groupRate(tallies: Tallies, kind: RateKind, group: number, z = NORMAL_QUANTILE): Rate {
  const rate = rateWithInterval(kind(tallies.byGroup[group]), kind(tallies.squares.byGroup[group]).of, z);
  const margin = z * Math.sqrt(Math.max(0, covariance(tallies, kind, group, group)));
  return {
    ...rate,
    low: Math.max(0, Math.min(rate.low, rate.value - margin)),
    high: Math.min(1, Math.max(rate.high, rate.value + margin)),
  };
}

/** Two groups' rates, with how the errors of the two add up in their difference. */
interface Pair {
  readonly a: Rate;
  readonly b: Rate;
  combine(first: number, second: number): number;
}

function pairOf(tallies: Tallies, kind: RateKind, one: number, other: number, z?: number): Pair {
  const spread = Math.sqrt(covariance(tallies, kind, one, one) * covariance(tallies, kind, other, other));
  const correlation = spread > 0 ? covariance(tallies, kind, one, other) / spread : 0;
  return {
    a: groupRate(tallies, kind, one, z),
    b: groupRate(tallies, kind, other, z),
    combine(first, second) {
      const independent = first ** 2 + second ** 2;
      if (!Number.isFinite(independent)) return independent;
      return Math.sqrt(Math.max(0, independent - 2 * correlation * first * second));
    },
  };
}

/** Every two groups of each family, both ways round, with intervals so wide that all hold at once. */
function* orderedPairs(tallies: Tallies, families: readonly Family[]): Generator<Pair> {
  for (const { kind, groups } of families) {
    const z = simultaneousQuantile(groups.length, CONFIDENCE ** (1 / families.length));
    for (const one of groups)
      for (const other of groups) if (one !== other) yield pairOf(tallies, kind, one, other, z);
  }
}

/** From Newcombe's interval for each signed difference. It starts at 0 when the gap cannot be told from zero. */
export function gapInterval(tallies: Tallies, families: readonly Family[]): Interval {
  let [low, high] = [0, 0];
  for (const { a, b, combine } of orderedPairs(tallies, families)) {
    low = Math.max(low, a.value - b.value - combine(a.value - a.low, b.high - b.value));
    high = Math.max(high, a.value - b.value + combine(a.high - a.value, b.value - b.low));
  }
  return { low, high: Math.min(1, high) };
}

/** The same construction, on logarithms. The second rate is not 0. */
function ratioOf({ a, b, combine }: Pair): Estimate {
  if (a.value === 0) return { value: 0, low: 0, high: a.high / b.low };
  // From whole numbers, since 0.6 / 0.75 rounds to just under four fifths.
  const value = (Math.min(a.count, a.of) * b.of) / (Math.min(b.count, b.of) * a.of);
  const factor = (first: number, second: number) => Math.exp(combine(Math.log(first), Math.log(second)));
  return {
    value,
    low: value / factor(a.value / a.low, b.high / b.value),
    high: value * factor(a.high / a.value, b.value / b.low),
  };
}

/** One group's rate over another's, which is not 0. */
export const ratioBetween = (tallies: Tallies, kind: RateKind, group: number, reference: number): Estimate =>
  group === reference ? { value: 1, low: 1, high: 1 } : ratioOf(pairOf(tallies, kind, group, reference));

/** The lowest rate over the highest, which is not 0. */
export function lowestRatio(tallies: Tallies, family: Family): Estimate {
  let [value, low, high] = [1, 1, 1];
  for (const pair of orderedPairs(tallies, [family])) {
    if (pair.b.value === 0) continue;
    const ratio = ratioOf(pair);
    [value, low, high] = [Math.min(value, ratio.value), Math.min(low, ratio.low), Math.min(high, ratio.high)];
  }
  return { value, low, high };
}
