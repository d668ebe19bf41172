// From logits to decisions at an operating point.

import { cutAtShare } from "../metrics/index.ts";
import type { OperatingPoint } from "./options.ts";

/** For each row, how far the favourable class's logit is above the best of the others. */
export function marginsOf(logits: Float32Array, classCount: number, favourable: number): Float32Array {
  const margins = new Float32Array(logits.length / classCount);
  for (let row = 0, first = 0; row < margins.length; row++, first += classCount) {
    margins[row] =
      logits[first + favourable] - logits[first + bestOther(logits, first, classCount, favourable)];
  }
  return margins;
}

function bestOther(logits: Float32Array, first: number, classCount: number, favourable: number): number {
  let best = favourable === 0 ? 1 : 0;
  for (let label = best + 1; label < classCount; label++) {
    if (label !== favourable && logits[first + label] > logits[first + best]) best = label;
  }
  return best;
}

/** The margin from which a row is approved. With many classes, a threshold leaves the likeliest class to win. */
export function cutOf(
  point: OperatingPoint,
  margins: Float32Array,
  favourable: number,
  weights?: Float32Array,
): number {
  if ("threshold" in point)
    return (favourable === 0 ? -1 : 1) * Math.log(point.threshold / (1 - point.threshold));
  const cut = cutAtShare(margins, point.share, weights);
  // Equal scores cannot be parted, so all get the commoner decision.
  return margins.every((margin) => margin >= cut) ? cut + (point.share > 0.5 ? -1 : 1) : cut;
}

/** The share of the weight whose margin reaches the cut. */
export function shareFrom(cut: number, margins: Float32Array, weights?: Float32Array): number {
  let approved = 0;
  let all = 0;
  for (let row = 0; row < margins.length; row++) {
    const weight = weights ? weights[row] : 1;
    approved += weight * +(margins[row] >= cut);
    all += weight;
  }
  return approved / all;
}

/** The favourable class where a row's margin reaches the cut, and the likeliest other class elsewhere. */
export function decisionsAt(
  cut: number,
  logits: Float32Array,
  classCount: number,
  favourable: number,
): Int32Array {
  const decisions = new Int32Array(logits.length / classCount);
  for (let row = 0, first = 0; row < decisions.length; row++, first += classCount) {
    const other = bestOther(logits, first, classCount, favourable);
    // Arithmetic in place of a branch, which a processor would often guess wrong.
    const isApproved = +(logits[first + favourable] - logits[first + other] >= cut);
    decisions[row] = other + isApproved * (favourable - other);
  }
  return decisions;
}

/** Of two classes, a cut is a threshold on the score. Of more, it is a shift of the favourable class's logit. */
export function savedCut(point: OperatingPoint, cut: number, classCount: number, favourable: number) {
  const shift = new Array<number>(classCount).fill(0);
  if ("threshold" in point) return { threshold: point.threshold, shift };
  if (classCount > 2) return { threshold: 0.5, shift: shift.with(favourable, -cut) };
  return { threshold: 1 / (1 + Math.exp(favourable === 1 ? -cut : cut)), shift };
}

export function probabilitiesOf(logits: Float32Array, classCount: number): Float32Array {
  const probabilities = new Float32Array(logits.length);
  for (let first = 0; first < logits.length; first += classCount) {
    let top = logits[first];
    let total = 0;
    for (let at = first; at < first + classCount; at++) top = Math.max(top, logits[at]);
    for (let at = first; at < first + classCount; at++) {
      probabilities[at] = logits[at] === top ? 1 : Math.exp(logits[at] - top);
      total += probabilities[at];
    }
    for (let at = first; at < first + classCount; at++) probabilities[at] /= total;
  }
  return probabilities;
}
