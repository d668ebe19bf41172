// The area under the ROC curve, from scores, with a tie counted as half.
import { type Measure, undefinedBecause } from "./names.ts";
import { mean } from "./utility.ts";

/** Row-major, rows × classes. */
export type Probabilities = Float32Array | Float64Array;

/** The share of (positive, negative) pairs in which the positive scores higher. Both are sorted. */
function winningShare(positives: Float64Array, negatives: Float64Array): number {
  let below = 0;
  let notAbove = 0;
  let wins = 0;
  for (let index = 0; index < positives.length; index++) {
    const score = positives[index];
    while (below < negatives.length && negatives[below] < score) below++;
    while (notAbove < negatives.length && negatives[notAbove] <= score) notAbove++;
    wins += (below + notAbove) / 2;
  }
  return wins / (positives.length * negatives.length);
}

function aucAgainstRest(
  probabilities: Probabilities,
  labels: Int32Array,
  classCount: number,
  target: number,
) {
  // Positives fill the buffer from its start and negatives from its end.
  const scores = new Float64Array(labels.length);
  let positivesEnd = 0;
  let negativesStart = scores.length;
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] < 0) continue;
    const slot = labels[row] === target ? positivesEnd++ : --negativesStart;
    scores[slot] = probabilities[row * classCount + target];
    if (Number.isNaN(scores[slot])) return Number.NaN;
  }
  return winningShare(scores.subarray(0, positivesEnd).sort(), scores.subarray(negativesStart).sort());
}

/** With more than two classes, the mean over the `present` ones of each against the rest. */
export function auc(
  probabilities: Probabilities,
  labels: Int32Array,
  classCount: number,
  present: readonly number[],
): Measure {
  const targets = classCount === 2 ? [1] : present;
  const areas = targets.map((target) => aucAgainstRest(probabilities, labels, classCount, target));
  return areas.some(Number.isNaN) ? undefinedBecause("A score is not a number.") : { value: mean(areas) };
}
