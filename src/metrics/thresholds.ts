// How accuracy and the gaps would change with the threshold.
import type { Evaluation } from "./evaluate.ts";
import { comparedRates, largestGap } from "./gaps.ts";
import type { Metrics } from "./names.ts";
import type { Population } from "./population.ts";
import { rateOf, type Tallies, Tally } from "./tally.ts";
import { balancedAccuracy, presentClasses } from "./utility.ts";

const STEPS = 20;
/** Unknown, 0 and 1. */
const OUTCOMES = 3;

export interface ThresholdPoint
  extends Pick<Metrics, "balancedAccuracy" | "positiveRate" | "statisticalParity" | "equalOpportunity"> {
  readonly threshold: number;
}

/** Even steps across 0 to 1, or across the scores' own range if they leave that one, in rising order. */
function thresholdsFor(probabilities: ArrayLike<number>, used?: number): number[] {
  let [lowest, highest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let index = 1; index < probabilities.length; index += 2) {
    lowest = Math.min(lowest, probabilities[index]);
    highest = Math.max(highest, probabilities[index]);
  }
  if (!Number.isFinite(highest - lowest)) return [];
  if (lowest >= 0 && highest <= 1) [lowest, highest] = [0, 1];
  const thresholds = new Set(used !== undefined && Number.isFinite(used) ? [used] : []);
  for (let step = 1; step < STEPS; step++) thresholds.add(lowest + ((highest - lowest) * step) / STEPS);
  return [...thresholds].sort((a, b) => a - b);
}

/** From sums by the number of thresholds reached and the outcome, the tally at the threshold with this index. */
function tallyAt(sums: Float64Array, index: number): Tally {
  const table = new Array<number>(2 * OUTCOMES).fill(0);
  for (let cell = 0; cell < sums.length; cell++)
    table[2 * (cell % OUTCOMES) + Number(cell >= (index + 1) * OUTCOMES)] += sums[cell];
  return new Tally(table, 2);
}

/** Empty beyond two classes. */
export function acrossThresholds(
  evaluation: Evaluation & { readonly threshold?: number },
  population: Population,
  tallies: Tallies,
): ThresholdPoint[] {
  const { probabilities, labels, classCount } = evaluation;
  if (!probabilities || classCount !== 2) return [];
  const thresholds = thresholdsFor(probabilities, evaluation.threshold);
  const ofRow = new Int32Array(labels.length);
  for (let row = 0; row < ofRow.length; row++) {
    const score = probabilities[2 * row + 1];
    let reached = 0;
    while (reached < thresholds.length && score >= thresholds[reached]) reached++;
    ofRow[row] = reached * OUTCOMES + Math.max(0, labels[row] + 1);
  }
  const sums = population.totals({ ofRow, count: (thresholds.length + 1) * OUTCOMES });

  // Which groups have enough rows does not depend on the decisions.
  const parity = comparedRates("statisticalParity", tallies, evaluation);
  const opportunity = comparedRates("equalOpportunity", tallies, evaluation);
  return thresholds.map((threshold, index) => {
    const overall = tallyAt(sums.overall, index);
    const byGroup = sums.byGroup.map((group) => tallyAt(group, index));
    return {
      threshold,
      balancedAccuracy: presentClasses(overall).length === 2 ? balancedAccuracy(overall) : null,
      positiveRate: rateOf(overall.selected(1)),
      statisticalParity: largestGap(parity, byGroup).value,
      equalOpportunity: largestGap(opportunity, byGroup).value,
    };
  });
}
