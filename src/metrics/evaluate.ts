// From scores to decisions, and from decisions to metrics.
import { auc, type Probabilities } from "./auc.ts";
import { comparedRates, largestGap } from "./gaps.ts";
import {
  type GapName,
  METRIC_NAMES,
  type Measure,
  type MetricName,
  type Metrics,
  undefinedBecause,
} from "./names.ts";
import { type Population, populationOf } from "./population.ts";
import { type Decisions, rateOf, type Tallies, type Tally, tallyDecisions } from "./tally.ts";
import { balancedAccuracy, f1, positiveClass, presentClasses } from "./utility.ts";

export interface Evaluation extends Decisions {
  /** Rows × classCount. Without it there is no AUC. */
  readonly probabilities?: Probabilities;
}

/** Of two classes, class 1 where its probability reaches the threshold; of more, the likeliest. */
export function decide(probabilities: Probabilities, classCount: number, threshold: number): Int32Array {
  const predictions = new Int32Array(probabilities.length / classCount);

  for (let row = 0; row < predictions.length; row++) {
    const start = row * classCount;
    if (classCount === 2) {
      predictions[row] = probabilities[start + 1] >= threshold ? 1 : 0;
      continue;
    }
    for (let target = 1; target < classCount; target++) {
      if (probabilities[start + target] > probabilities[start + predictions[row]]) predictions[row] = target;
    }
  }
  return predictions;
}

export function checkLengths(evaluation: Evaluation): void {
  const { probabilities, predictions, labels, groups, memberships, weights } = evaluation;
  const lengths = [
    labels.length,
    groups?.length,
    weights?.length,
    probabilities && probabilities.length / evaluation.classCount,
    memberships && memberships.length / evaluation.groupCount,
  ];
  const odd = lengths.find((length) => length !== undefined && length !== predictions.length);
  if (odd !== undefined) {
    throw new RangeError(
      `evaluate: got ${predictions.length} predictions, but another array has ${odd} rows.`,
    );
  }
}

function outcomeMeasures(overall: Tally, evaluation: Evaluation) {
  const { probabilities } = evaluation;
  const present = presentClasses(overall);
  if (present.length === 0) {
    const none = undefinedBecause("No row has a known outcome.");
    return { accuracy: none, balancedAccuracy: none, auc: none, f1: none };
  }
  const oneClass = present.length === 1 ? undefinedBecause("Every row has the same outcome.") : undefined;
  const noScores = undefinedBecause("There are decisions but no scores.");
  const f1Score = f1(overall);
  return {
    accuracy: { value: rateOf(overall.correct) },
    balancedAccuracy: oneClass ?? { value: balancedAccuracy(overall) },
    auc: oneClass ?? (probabilities ? auc(probabilities, evaluation, present) : noScores),
    f1: Number.isNaN(f1Score) ? undefinedBecause("No outcome or decision is positive.") : { value: f1Score },
  };
}

export function metricsOf(evaluation: Evaluation, population: Population, tallies: Tallies): Metrics {
  const gap = (name: GapName) => largestGap(comparedRates(name, tallies, evaluation), tallies.byGroup);
  const { overall } = tallies;
  const positives = overall.selected(positiveClass(evaluation.classCount, evaluation.favourable));
  const measures: Record<MetricName, Measure> = {
    ...outcomeMeasures(overall, evaluation),
    positiveRate: overall.rows > 0 ? { value: rateOf(positives) } : undefinedBecause("There are no rows."),
    statisticalParity: gap("statisticalParity"),
    equalOpportunity: gap("equalOpportunity"),
    equalizedOdds: gap("equalizedOdds"),
  };

  const values = {} as Record<MetricName, number | null>;
  const reasons: Metrics["reasons"] = {};
  for (const name of METRIC_NAMES) {
    values[name] = measures[name].value;
    if (measures[name].reason) reasons[name] = measures[name].reason;
  }
  return { ...values, reasons, rowsWithoutGroup: population.rowsWithoutGroup };
}

/**
 * Measures the utility and the fairness of scores and decisions. A row with no label counts towards the
 * positive rate and parity alone; one with no group, towards no gap.
 */
export function evaluate(evaluation: Evaluation): Metrics {
  checkLengths(evaluation);
  const population = populationOf(evaluation, evaluation.predictions.length);
  return metricsOf(evaluation, population, tallyDecisions(evaluation, population));
}
