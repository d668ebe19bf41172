// How accuracy and the gaps would change with the threshold.
import { decide, type Evaluation, evaluate } from "./evaluate.ts";
import type { Metrics } from "./names.ts";

const STEPS = 20;

export interface ThresholdPoint
  extends Pick<Metrics, "balancedAccuracy" | "positiveRate" | "statisticalParity" | "equalOpportunity"> {
  readonly threshold: number;
}

/** Even steps across 0 to 1, or across the scores' own range if they leave that one. Empty beyond two classes. */
export function acrossThresholds(
  { probabilities, ...decisions }: Evaluation,
  used?: number,
): ThresholdPoint[] {
  if (!probabilities || decisions.classCount !== 2) return [];
  let [lowest, highest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let index = 1; index < probabilities.length; index += 2) {
    lowest = Math.min(lowest, probabilities[index]);
    highest = Math.max(highest, probabilities[index]);
  }
  if (!Number.isFinite(highest - lowest)) return [];
  if (lowest >= 0 && highest <= 1) [lowest, highest] = [0, 1];

  const thresholds = new Set(used === undefined ? [] : [used]);
  for (let step = 1; step < STEPS; step++) thresholds.add(lowest + ((highest - lowest) * step) / STEPS);
  return [...thresholds]
    .sort((a, b) => a - b)
    .map((threshold) => {
      const metrics = evaluate({ ...decisions, predictions: decide(probabilities, 2, threshold) });
      const { balancedAccuracy, positiveRate, statisticalParity, equalOpportunity } = metrics;
      return { threshold, balancedAccuracy, positiveRate, statisticalParity, equalOpportunity };
    });
}
