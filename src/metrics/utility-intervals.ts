// 95% intervals for balanced accuracy, F1 and AUC.

import { mean } from "../arrays.ts";
import type { Draws } from "../draws.ts";
import type { Interval } from "./intervals.ts";
import { CONFIDENCE, NORMAL_QUANTILE } from "./quantiles.ts";
import { effectiveSize, type Tallies, Tally } from "./tally.ts";
import { presentClasses } from "./utility.ts";

const RESAMPLES = 1000;

/** The total of `count` exponential weights (Marsaglia and Tsang's gamma sampler). */
function totalWeight(count: number, draws: Draws): number {
  if (count < 1) return totalWeight(count + 1, draws) * draws.uniform() ** (1 / count);
  const scale = count - 1 / 3;
  for (;;) {
    const normal = draws.normal();
    const cube = (1 + normal / Math.sqrt(9 * scale)) ** 3;
    const bound = normal ** 2 / 2 + scale * (1 - cube + Math.log(cube));
    if (cube > 0 && Math.log(draws.uniform()) < bound) return scale * cube;
  }
}

/**
 * A Bayesian bootstrap. It reweights the cells of the confusion table, not the rows, so its cost does not grow
 * with them. Each outcome gets half a row more, rightly and wrongly decided, so that a flawless sample leaves doubt.
 */
export function resampleTallies({ overall, squares }: Tallies, draws: Draws): Tally[] {
  const classCount = overall.given.length;
  // Rows are drawn in their effective number, and then given their outcome's weight again.
  const rowWeights = overall.actual.map((total, label) =>
    total > 0 ? squares.overall.actual[label] / total : 0,
  );
  const cells = Array.from(overall.table, (total, cell) => {
    const [label, prediction] = [Math.floor(cell / classCount) - 1, cell % classCount];
    const weight = rowWeights[label] ?? 0;
    const prior = prediction === label || prediction === (label + 1) % classCount ? 0.5 : 0;
    return { weight, rows: weight > 0 ? total / weight + prior : 0 };
  });
  const draw = () => cells.map(({ weight, rows }) => (rows > 0 ? weight * totalWeight(rows, draws) : 0));
  return Array.from({ length: RESAMPLES }, () => new Tally(draw(), classCount));
}

/** The middle 95% of resampled values, widened if need be to hold the measured one. */
export function percentileInterval(measured: number, resampled: readonly number[]): Interval {
  const sorted = Float64Array.from(resampled).sort();
  const quantile = (share: number) => sorted[Math.round(share * (sorted.length - 1))];
  const tail = (1 - CONFIDENCE) / 2;
  return {
    low: Math.min(measured, quantile(tail)),
    high: Math.max(measured, quantile(1 - tail)),
  };
}

/** Hanley and McNeil's variance, in Newcombe's form that treats the two classes alike. */
function aucDeviation(area: number, positives: number, negatives: number): number {
  const spread = ((positives + negatives) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area));
  return Math.sqrt((area * (1 - area) * (1 + spread)) / (positives * negatives));
}

/** Every true AUC from which the measured one is within 1.96 deviations; each end is found by bisection. */
export function aucInterval(measured: number, { overall, squares }: Tallies): Interval {
  const sizes = presentClasses(overall).map((target) => {
    const [own, ownSquares] = [overall.actual[target], squares.overall.actual[target]];
    const rest = effectiveSize(overall.labelled - own, squares.overall.labelled - ownSquares);
    return [effectiveSize(own, ownSquares), rest];
  });
  const deviation = (area: number) => mean(sizes.map(([own, rest]) => aucDeviation(area, own, rest)));
  const endTowards = (limit: number) => {
    let [inside, outside] = [measured, limit];
    for (let step = 0; step < 40; step++) {
      const middle = (inside + outside) / 2;
      if (Math.abs(middle - measured) <= NORMAL_QUANTILE * deviation(middle)) inside = middle;
      else outside = middle;
    }
    return inside;
  };
  return { low: endTowards(0), high: endTowards(1) };
}
