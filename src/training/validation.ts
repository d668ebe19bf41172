// Measures a model on the validation nodes.
import { decide, evaluate, type Metrics } from "../metrics/index.ts";
import type { Preference, Validation } from "../policy/index.ts";
import type { Task } from "./task.ts";

/** The largest difference between two groups in the share of some validation nodes that get one class. */
function estimatedGap(
  predictions: Int32Array,
  targets: number[],
  counts: (row: number) => boolean,
  task: Task,
) {
  const averages = task.membership().averages(task.validation.nodes, (row) => +counts(row));
  const gapIn = (target: number) => {
    const rates = averages.flatMap(
      (weights) =>
        weights?.reduce((rate, weight, row) => rate + weight * +(predictions[row] === target), 0) ?? [],
    );
    return rates.length > 1 ? Math.max(...rates) - Math.min(...rates) : 0;
  };
  return Math.max(...targets.map(gapIn));
}

/** Parity gap + opportunity gap. Where groups are hidden, the known ones alone would give mostly noise. */
function gapsOf(metrics: Metrics, predictions: Int32Array, task: Task): number {
  if (!task.membership().isUncertain)
    return (metrics.statisticalParity ?? 0) + (metrics.equalOpportunity ?? 0);
  const { classCount, favourable, validation } = task;
  const classes = Array.from({ length: classCount }, (_, label) => label);
  return (
    estimatedGap(predictions, classes, () => true, task) +
    estimatedGap(predictions, [favourable], (row) => validation.labels[row] === favourable, task)
  );
}

export function validate(probabilities: Float32Array, task: Task, { gapWeight = 0 }: Preference): Validation {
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
  const gaps = gapWeight > 0 ? gapsOf(metrics, predictions, task) : 0;
  return { metrics, gaps, skill: Math.max(0, (metrics.balancedAccuracy ?? 0) - 1 / classCount) };
}
