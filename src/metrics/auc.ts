// The area under the ROC curve, from scores, with a tie counted as half.
import { mean } from "../arrays.ts";
import { orderOf } from "../sorting.ts";
import { type Measure, undefinedBecause } from "./names.ts";
import type { Decisions } from "./tally.ts";

/** Row-major, rows × classes. */
export type Probabilities = Float32Array | Float64Array;

function columnOf(probabilities: Probabilities, target: number, classCount: number): Probabilities {
  const rows = probabilities.length / classCount;
  const scores = probabilities.slice(0, rows);
  for (let row = 0; row < rows; row++) scores[row] = probabilities[row * classCount + target];
  return scores;
}

/** The share of (positive, negative) pairs in which the positive scores higher. */
function aucAgainstRest(probabilities: Probabilities, decisions: Decisions, target: number): number {
  const { labels, classCount, weights } = decisions;
  const scores = columnOf(probabilities, target, classCount);
  const order = orderOf(scores);
  let wins = 0;
  let positives = 0;
  let negatives = 0;
  for (let at = 0; at < order.length; ) {
    const score = scores[order[at]];
    let tiedPositives = 0;
    let tiedNegatives = 0;
    do {
      const row = order[at++];
      if (labels[row] < 0) continue;
      if (Number.isNaN(score)) return Number.NaN;
      const weight = weights ? weights[row] : 1;
      const positive = weight * +(labels[row] === target);
      tiedPositives += positive;
      tiedNegatives += weight - positive;
    } while (at < order.length && scores[order[at]] === score);
    wins += tiedPositives * (negatives + tiedNegatives / 2);
    positives += tiedPositives;
    negatives += tiedNegatives;
  }
  return wins / (positives * negatives);
}

/** With more than two classes, the mean over the `present` ones of each against the rest. */
export function auc(probabilities: Probabilities, decisions: Decisions, present: readonly number[]): Measure {
  const targets = decisions.classCount === 2 ? [1] : present;
  const areas = targets.map((target) => aucAgainstRest(probabilities, decisions, target));
  return areas.some(Number.isNaN) ? undefinedBecause("A score is not a number.") : { value: mean(areas) };
}
