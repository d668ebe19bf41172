// The one rule by which validation chooses between epochs, candidates and settings.
import { decide, evaluate, type Metrics } from "../metrics/index.ts";
import type { Task } from "./task.ts";

export interface Validation {
  /** Its gaps are those among the nodes whose group is known. */
  readonly metrics: Metrics;
  /** Higher is better. */
  readonly merit: number;
}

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
  if (!task.membership().estimate) return (metrics.statisticalParity ?? 0) + (metrics.equalOpportunity ?? 0);
  const { classCount, favourable, validation } = task;
  const classes = Array.from({ length: classCount }, (_, label) => label);
  return (
    estimatedGap(predictions, classes, () => true, task) +
    estimatedGap(predictions, [favourable], (row) => validation.labels[row] === favourable, task)
  );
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
  const gaps = gapWeight > 0 ? gapsOf(metrics, predictions, task) : 0;
  return { metrics, merit: (metrics.auc ?? metrics.accuracy ?? 0) - gapWeight * gaps };
}

/** Balanced accuracy may fall this much further, since on a rare class it is mostly noise. */
const SKILL_ALLOWANCE = 0.01;

/**
 * Follows a run's validations, and keeps the one of highest merit. Giving everyone one decision has no gaps, and
 * keeps the AUC. So where the gaps count, an epoch must have half the skill, in balanced accuracy over chance, of the best so far.
 */
export class BestEpoch {
  epoch = 0;
  #merit = -Infinity;
  #skill = 0;
  #mostSkill = 0;
  readonly #chance: number;
  readonly #weighsGaps: boolean;

  constructor(classCount: number, gapWeight: number) {
    this.#chance = 1 / classCount;
    this.#weighsGaps = gapWeight > 0;
  }

  /** Whether this epoch is now the best. */
  consider(epoch: number, { metrics, merit }: Validation): boolean {
    const skill = Math.max(0, (metrics.balancedAccuracy ?? 0) - this.#chance);
    this.#mostSkill = Math.max(this.#mostSkill, skill);
    const needed = this.#weighsGaps ? this.#mostSkill / 2 - SKILL_ALLOWANCE : 0;
    if (skill < needed || (merit <= this.#merit && this.#skill >= needed)) return false;
    [this.epoch, this.#merit, this.#skill] = [epoch, merit, skill];
    return true;
  }
}
