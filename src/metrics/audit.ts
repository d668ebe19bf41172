// The full account of a set of decisions: every metric with its interval, and every group's rates.

import type { Draws } from "../draws.ts";
import { calibrationByGroup } from "./calibration.ts";
import { checkLengths, type Evaluation, metricsOf } from "./evaluate.ts";
import { comparedRates, largestGap } from "./gaps.ts";
import { auditGroups, type GroupAudit } from "./group-audits.ts";
import { type Estimate, gapInterval, type Interval, lowestRatio, rateWithInterval } from "./intervals.ts";
import { GAP_NAMES, type Measure, type MetricName, type Metrics, undefinedBecause } from "./names.ts";
import { populationOf } from "./population.ts";
import { type RateKind, rateOf, type Tallies, tallyDecisions } from "./tally.ts";
import { acrossThresholds, type ThresholdPoint } from "./thresholds.ts";
import { balancedAccuracy, f1, positiveClass, presentClasses } from "./utility.ts";
import { aucInterval, percentileInterval, resampleTallies } from "./utility-intervals.ts";

export type AuditedName = MetricName | "fourFifthsRatio";

export interface Audit extends Metrics {
  /** The lowest of the groups' favourable rates over the highest. */
  readonly fourFifthsRatio: number | null;
  /** Of two classes: equal opportunity's gap, among those with the other outcome. Equalized odds is the larger. */
  readonly otherOutcomeGap: Estimate | null;
  /** The rows do not show these decisions to be better than one decision for everyone, which has no gaps. */
  readonly noBetterThanConstant: boolean;
  readonly reasons: Partial<Record<AuditedName, string>>;
  /** At 95%. A gap whose interval starts at 0 cannot be told from zero. */
  readonly intervals: Partial<Record<AuditedName, Interval>>;
  readonly rows: number;
  readonly labelledRows: number;
  readonly classes: readonly string[];
  /** The class that scores and `positiveRate` refer to. */
  readonly positive: string;
  readonly favourable: string;
  /** Null when the decisions were not made here from scores. */
  readonly threshold: number | null;
  /** The column that holds the groups, where it has a name. */
  readonly attribute?: string;
  /** The group whose rate the impact ratios are divided by; null where they are undefined. */
  readonly reference: string | null;
  readonly weighted: boolean;
  /** Whether groups were given as probabilities. */
  readonly groupsEstimated: boolean;
  readonly groups: readonly GroupAudit[];
  readonly acrossThresholds: readonly ThresholdPoint[];
}

export interface AuditInput extends Evaluation {
  readonly classNames: readonly string[];
  readonly groupNames: readonly string[];
  /** The group to measure impact ratios against; by default the one with the highest rate. */
  readonly reference?: number;
  /** The one that made `predictions`. */
  readonly threshold?: number;
}

function fourFifths(tallies: Tallies, input: AuditInput): Measure & { interval?: Interval } {
  const { families, reason } = comparedRates("statisticalParity", tallies, input);
  const family = families[input.classCount === 2 ? 0 : input.favourable];
  if (!family) return { value: null, reason };
  if (family.groups.every((group) => family.kind(tallies.byGroup[group]).count <= 0))
    return undefinedBecause("No group gets the favourable decision.");
  const { value, ...interval } = lowestRatio(tallies, family);
  return { value, reason, interval };
}

function otherOutcomeGap(tallies: Tallies, input: AuditInput): Estimate | null {
  if (input.classCount !== 2) return null;
  const rates = comparedRates("equalOpportunity", tallies, { ...input, favourable: 1 - input.favourable });
  const { value } = largestGap(rates, tallies.byGroup);
  return value === null ? null : { value, ...gapInterval(tallies, rates.families) };
}

/** Balanced accuracy this near to chance is of no use, however many rows show that it is above. */
export const LEAST_SKILL = 0.02;
const NEARLY_ALL = 0.99;

function isLikeConstant({ overall }: Tallies, favourable: number, balanced?: Estimate): boolean {
  if (overall.given.filter((count) => count > 0).length <= 1) return true;
  if (!balanced) return rateOf(overall.selected(favourable)) >= NEARLY_ALL;
  const chance = 1 / presentClasses(overall).length;
  return balanced.low <= chance || balanced.value < chance + LEAST_SKILL;
}

/** What an audit with the same draws would find, without the rest of it. `balanced` is the balanced accuracy. */
export function isNoBetterThanConstant(
  evaluation: Evaluation,
  balanced: number | null,
  draws: Draws,
): boolean {
  const tallies = tallyDecisions(evaluation, populationOf(evaluation, evaluation.predictions.length));
  const { favourable } = evaluation;
  if (balanced === null) return isLikeConstant(tallies, favourable);
  const interval = percentileInterval(balanced, resampleTallies(tallies, draws).map(balancedAccuracy));
  return isLikeConstant(tallies, favourable, { ...interval, value: balanced });
}

function intervalsOf(metrics: Metrics, tallies: Tallies, input: AuditInput, draws: Draws) {
  const resamples = metrics.accuracy === null ? [] : resampleTallies(tallies, draws);
  const overallRate = (kind: RateKind) =>
    rateWithInterval(kind(tallies.overall), kind(tallies.squares.overall).of);
  const intervals: Audit["intervals"] = {};
  const add = (name: MetricName, intervalAround: (value: number) => Interval) => {
    if (metrics[name] === null) return;
    const { low, high } = intervalAround(metrics[name]);
    intervals[name] = { low, high };
  };
  const positive = positiveClass(input.classCount, input.favourable);
  add("accuracy", () => overallRate((tally) => tally.correct));
  add("balancedAccuracy", (value) => percentileInterval(value, resamples.map(balancedAccuracy)));
  add("auc", (value) => aucInterval(value, tallies));
  add("f1", (value) => percentileInterval(value, resamples.map(f1)));
  add("positiveRate", () => overallRate((tally) => tally.selected(positive)));
  for (const name of GAP_NAMES)
    add(name, () => gapInterval(tallies, comparedRates(name, tallies, input).families));
  return intervals;
}

/** Pauses between its passes over the rows, so that a caller with very many can let other work run. */
export function* auditSteps(input: AuditInput, draws: Draws): Generator<void, Audit> {
  checkLengths(input);
  const { classNames, favourable } = input;
  const population = populationOf(input, input.predictions.length);
  yield;
  const tallies = tallyDecisions(input, population);
  yield;
  const metrics = metricsOf(input, population, tallies);
  yield;
  const intervals = intervalsOf(metrics, tallies, input, draws);
  const ratio = fourFifths(tallies, input);
  const balanced = intervals.balancedAccuracy && {
    value: metrics.balancedAccuracy ?? 0,
    ...intervals.balancedAccuracy,
  };
  yield;
  const groups = auditGroups(input, tallies, calibrationByGroup(input, population));
  yield;
  return {
    ...metrics,
    fourFifthsRatio: ratio.value,
    otherOutcomeGap: otherOutcomeGap(tallies, input),
    noBetterThanConstant: isLikeConstant(tallies, favourable, balanced),
    reasons: ratio.reason ? { ...metrics.reasons, fourFifthsRatio: ratio.reason } : metrics.reasons,
    intervals: ratio.interval ? { ...intervals, fourFifthsRatio: ratio.interval } : intervals,
    rows: tallies.heads.overall.rows,
    labelledRows: tallies.heads.overall.labelled,
    classes: classNames,
    positive: classNames[positiveClass(input.classCount, favourable)],
    favourable: classNames[favourable],
    threshold: input.classCount === 2 ? (input.threshold ?? null) : null,
    ...(input.attribute === undefined ? {} : { attribute: input.attribute }),
    weighted: input.weights !== undefined,
    groupsEstimated: input.memberships !== undefined,
    ...groups,
    acrossThresholds: acrossThresholds(input, population, tallies),
  };
}
