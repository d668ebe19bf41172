// 95% intervals for balanced accuracy, F1 and AUC.

import type { Draws } from "../draws.ts";
import { CONFIDENCE, type Interval, NORMAL_QUANTILE, quantileOf } from "./intervals.ts";
import { type Decisions, Tally } from "./tally.ts";
import { mean, presentClasses } from "./utility.ts";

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
export function resampleTallies({ predictions, labels, classCount }: Decisions, draws: Draws): Tally[] {
  const counts = new Float64Array(classCount ** 2);
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] >= 0) counts[labels[row] * classCount + predictions[row]]++;
  }
  for (let label = 0; label < classCount; label++) {
    if (counts.subarray(label * classCount, (label + 1) * classCount).every((count) => count === 0)) continue;
    for (const prediction of [label, (label + 1) % classCount])
      counts[label * classCount + prediction] += 0.5;
  }
  const cells = [...counts.keys()].filter((cell) => counts[cell] > 0);
  return Array.from({ length: RESAMPLES }, () => {
    const tally = new Tally(classCount);
    for (const cell of cells)
      tally.add(cell % classCount, Math.floor(cell / classCount), totalWeight(counts[cell], draws));
    return tally;
  });
}

/** The middle 95% of resampled values, widened if need be to hold the measured one. */
export function percentileInterval(measured: number, resampled: readonly number[]): Interval {
  const sorted = Float64Array.from(resampled).sort();
  const tail = (1 - CONFIDENCE) / 2;
  return {
    low: Math.min(measured, quantileOf(sorted, tail)),
    high: Math.max(measured, quantileOf(sorted, 1 - tail)),
  };
}

/** Hanley and McNeil's variance, in Newcombe's form that treats the two classes alike. */
function aucDeviation(area: number, positives: number, negatives: number): number {
  const spread = ((positives + negatives) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area));
  return Math.sqrt((area * (1 - area) * (1 + spread)) / (positives * negatives));
}

/** Every true AUC from which the measured one is within 1.96 deviations; each end is found by bisection. */
export function aucInterval(measured: number, overall: Tally): Interval {
  const classSizes = presentClasses(overall).map((target) => overall.actual[target]);
  const deviation = (area: number) =>
    mean(classSizes.map((size) => aucDeviation(area, size, overall.labelled - size)));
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
