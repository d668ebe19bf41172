// The area under the ROC curve, from scores, with a tie counted as half.
import { type Measure, undefinedBecause } from "./names.ts";
import type { Decisions } from "./tally.ts";
import { mean } from "./utility.ts";

/** Row-major, rows × classes. */
export type Probabilities = Float32Array | Float64Array;

/** Scores in rising order, and their weights where those differ. */
interface Ranking {
  readonly scores: Float64Array;
  readonly weights?: Float64Array;
}

/** The native sort carries no weights along, so each finds its score again. Equal scores pool theirs. */
function ranked(scores: Float64Array, weights?: Float32Array): Ranking {
  if (!weights) return { scores: scores.sort() };
  const sorted = scores.toSorted();
  const count = sorted.length;
  // Where each of `count` equal slices of the range starts, so that most searches are short.
  const scale = (count - 1) / (sorted[count - 1] - sorted[0]);
  const sliceOf = (score: number) => ((score - sorted[0]) * scale) | 0;
  const starts = new Int32Array(count + 1);
  for (let place = 0; place < count; place++) starts[sliceOf(sorted[place]) + 1] = place + 1;
  for (let slice = 1; slice <= count; slice++) starts[slice] ||= starts[slice - 1];

  const pooled = new Float64Array(count);
  for (let row = 0; row < count; row++) {
    const slice = sliceOf(scores[row]);
    let low = starts[slice];
    for (let high = starts[slice + 1] - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if (sorted[middle] < scores[row]) low = middle + 1;
      else high = middle;
    }
    pooled[low] += weights[row];
  }
  return { scores: sorted, weights: pooled };
}

/** The share of (positive, negative) pairs in which the positive scores higher. */
function winningShare(positives: Ranking, { scores, weights }: Ranking): number {
  let [lower, notHigher, below, notAbove, wins, total] = [0, 0, 0, 0, 0, 0];
  for (let index = 0; index < positives.scores.length; index++) {
    const score = positives.scores[index];
    for (; lower < scores.length && scores[lower] < score; lower++) below += weights ? weights[lower] : 1;
    for (; notHigher < scores.length && scores[notHigher] <= score; notHigher++)
      notAbove += weights ? weights[notHigher] : 1;
    const weight = positives.weights ? positives.weights[index] : 1;
    wins += (weight * (below + notAbove)) / 2;
    total += weight;
  }
  for (; lower < scores.length; lower++) below += weights ? weights[lower] : 1;
  return wins / (total * below);
}

function aucAgainstRest(probabilities: Probabilities, decisions: Decisions, target: number): number {
  const { labels, classCount, weights } = decisions;
  // Positives fill the buffer from its start and negatives from its end.
  const scores = new Float64Array(labels.length);
  const placed = weights && new Float32Array(labels.length);
  let positivesEnd = 0;
  let negativesStart = scores.length;
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] < 0) continue;
    const slot = labels[row] === target ? positivesEnd++ : --negativesStart;
    scores[slot] = probabilities[row * classCount + target];
    if (placed) placed[slot] = weights[row];
    if (Number.isNaN(scores[slot])) return Number.NaN;
  }
  const part = (start: number, end?: number) =>
    ranked(scores.subarray(start, end), placed?.subarray(start, end));
  return winningShare(part(0, positivesEnd), part(negativesStart));
}

/** With more than two classes, the mean over the `present` ones of each against the rest. */
export function auc(probabilities: Probabilities, decisions: Decisions, present: readonly number[]): Measure {
  const targets = decisions.classCount === 2 ? [1] : present;
  const areas = targets.map((target) => aucAgainstRest(probabilities, decisions, target));
  return areas.some(Number.isNaN) ? undefinedBecause("A score is not a number.") : { value: mean(areas) };
}
