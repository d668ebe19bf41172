// Makes decisions from scores by rank: the highest few, or those above the median.

import { InputError, option } from "../errors.ts";
import { cutAboveMedian, cutAtShare, decide } from "../metrics/index.ts";
import { percent } from "../wording.ts";
import type { AuditSettings } from "./options.ts";

/** How far ties may move the share of positive decisions before that is worth a warning. */
const TOLERANCE = 0.005;

export const isByRank = ({ threshold, top }: AuditSettings) => threshold === "median" || top !== undefined;

interface Scored {
  readonly probabilities: Float64Array;
  readonly weights?: Float32Array;
}

/** For two classes. Equal scores get equal decisions, so the share asked for may not be there to have. */
export function decideByRank({ probabilities, weights }: Scored, { top }: AuditSettings) {
  const scores = new Float64Array(probabilities.length / 2);
  for (let row = 0; row < scores.length; row++) scores[row] = probabilities[2 * row + 1];
  const weightWhere = (holds: (score: number) => boolean) =>
    scores.reduce((total, score, row) => (holds(score) ? total + (weights ? weights[row] : 1) : total), 0);
  const total = weightWhere(() => true);
  const share = top === undefined ? 0.5 : Math.min(1, top < 1 ? top : top / total);
  const threshold = top === undefined ? cutAboveMedian(scores, weights) : cutAtShare(scores, share, weights);
  if (!Number.isFinite(threshold)) {
    throw new InputError(
      `No score is above the median, since half or more share the highest. Give ${option("threshold")} a number.`,
    );
  }
  const reached = weightWhere((score) => score >= threshold) / total;
  const isOff = Math.abs(reached - share) > Math.max(TOLERANCE, 1 / scores.length);
  const warning = `Equal scores get equal decisions, so ${percent(reached)}% are positive, and not ${percent(share)}%.`;
  const thresholdRule = top === undefined ? ("median" as const) : ("top" as const);
  return {
    predictions: decide(probabilities, 2, threshold),
    threshold,
    thresholdRule,
    warnings: isOff ? [warning] : [],
  };
}
