// The one rule by which validation chooses between epochs, candidates and settings.
import { decide, evaluate, type Metrics } from "../metrics/index.ts";
import type { Task } from "./task.ts";

export interface Validation {
  readonly metrics: Metrics;
  /** Higher is better. */
  readonly merit: number;
}

/** AUC − gapWeight × (parity gap + opportunity gap), on the validation nodes. */
export function validate(probabilities: Float32Array, task: Task, gapWeight: number): Validation {
  const { validation, classCount, groupCount, favourable, threshold } = task;
  const { labels, groups } = validation;
  const predictions = decide(probabilities, classCount, threshold);
  const metrics = evaluate({
    probabilities,
    predictions,
    labels,
    groups,
    classCount,
    groupCount,
    favourable,
  });
  const gaps = (metrics.statisticalParity ?? 0) + (metrics.equalOpportunity ?? 0);
  return { metrics, merit: (metrics.auc ?? metrics.accuracy ?? 0) - gapWeight * gaps };
}
