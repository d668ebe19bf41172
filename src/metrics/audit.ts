// The full account of a set of decisions: every metric with its interval, and every group's rates.

import type { Draws } from "../draws.ts";
import { type Calibration, calibrationByGroup } from "./calibration.ts";
import { type Evaluation, evaluate } from "./evaluate.ts";
import { comparedRates, MIN_GROUP_SIZE } from "./gaps.ts";
import { gapInterval, type Interval, type Rate, rateWithInterval, ratioInterval } from "./intervals.ts";
import { GAP_NAMES, type MetricName, type Metrics, undefinedBecause } from "./names.ts";
import { rateOf, type Share, type Tallies, type Tally, tallyDecisions } from "./tally.ts";
import { acrossThresholds, type ThresholdPoint } from "./thresholds.ts";
import { balancedAccuracy, f1, positiveClass } from "./utility.ts";
import { aucInterval, percentileInterval, resampleTallies } from "./utility-intervals.ts";

export type AuditedName = MetricName | "fourFifthsRatio";

/** Rates are of the favourable class. One is null where the group is too few to tell, or no row bears on it. */
export interface GroupAudit {
  readonly name: string;
  readonly rows: number;
  readonly labelledRows: number;
  readonly tooFew: boolean;
  /** Given the favourable decision. */
  readonly favourableRate: Rate | null;
  /** Had the favourable outcome. */
  readonly outcomeRate: Rate | null;
  readonly truePositiveRate: Rate | null;
  readonly falsePositiveRate: Rate | null;
  readonly accuracy: Rate | null;
  readonly calibration: Calibration | null;
}

export interface Audit extends Metrics {
  /** The lowest of the groups' favourable rates over the highest. */
  readonly fourFifthsRatio: number | null;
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
  readonly groups: readonly GroupAudit[];
  readonly acrossThresholds: readonly ThresholdPoint[];
}

export interface AuditInput extends Evaluation {
  readonly classNames: readonly string[];
  readonly groupNames: readonly string[];
  /** The one that made `predictions`. */
  readonly threshold?: number;
}

function groupRates(tally: Tally, favourable: number) {
  const rate = (share: Share, groupSize = tally.labelled) =>
    groupSize >= MIN_GROUP_SIZE && share.of > 0 ? rateWithInterval(share) : null;
  return {
    rows: tally.rows,
    labelledRows: tally.labelled,
    tooFew: tally.rows < MIN_GROUP_SIZE,
    favourableRate: rate(tally.selected(favourable), tally.rows),
    outcomeRate: rate({ count: tally.actual[favourable], of: tally.labelled }),
    truePositiveRate: rate(tally.truePositives(favourable)),
    falsePositiveRate: rate(tally.falsePositives(favourable)),
    accuracy: rate(tally.correct),
  };
}

function fourFifths(tallies: Tallies, input: AuditInput, draws: Draws) {
  const { families, reason } = comparedRates("statisticalParity", tallies, input);
  const shares = families[input.classCount === 2 ? 0 : input.favourable];
  if (!shares) return { value: null, reason };
  const sorted = shares.toSorted((a, b) => rateOf(a) - rateOf(b));
  const [lowest, highest] = [sorted[0], sorted[sorted.length - 1]];
  if (highest.count === 0) return undefinedBecause("No group gets the favourable decision.");
  // From whole numbers, since 0.6 / 0.75 rounds to just under four fifths.
  const value = (lowest.count * highest.of) / (highest.count * lowest.of);
  return { value, reason, interval: ratioInterval(shares, draws) };
}

function intervalsOf(
  metrics: Metrics,
  tallies: Tallies,
  input: AuditInput,
  draws: Draws,
): Audit["intervals"] {
  const { overall } = tallies;
  const resamples = resampleTallies(input, draws);
  const intervals: Audit["intervals"] = {};
  const add = (name: MetricName, intervalAround: (value: number) => Interval) => {
    if (metrics[name] === null) return;
    const { low, high } = intervalAround(metrics[name]);
    intervals[name] = { low, high };
  };
  add("accuracy", () => rateWithInterval(overall.correct));
  add("balancedAccuracy", (value) => percentileInterval(value, resamples.map(balancedAccuracy)));
  add("auc", (value) => aucInterval(value, overall));
  add("f1", (value) => percentileInterval(value, resamples.map(f1)));
  add("positiveRate", () =>
    rateWithInterval(overall.selected(positiveClass(input.classCount, input.favourable))),
  );
  for (const name of GAP_NAMES)
    add(name, () => gapInterval(comparedRates(name, tallies, input).families, draws));
  return intervals;
}

export function auditDecisions(input: AuditInput, draws: Draws): Audit {
  const { classNames, groupNames, favourable } = input;
  const { reasons, rowsWithoutGroup, ...values } = evaluate(input);
  const tallies = tallyDecisions(input);
  const intervals = intervalsOf({ ...values, reasons, rowsWithoutGroup }, tallies, input, draws);
  const ratio = fourFifths(tallies, input, draws);
  const calibrations = calibrationByGroup(input);
  return {
    ...values,
    fourFifthsRatio: ratio.value,
    reasons: ratio.reason ? { ...reasons, fourFifthsRatio: ratio.reason } : reasons,
    intervals: "interval" in ratio ? { ...intervals, fourFifthsRatio: ratio.interval } : intervals,
    rows: tallies.overall.rows,
    labelledRows: tallies.overall.labelled,
    rowsWithoutGroup,
    classes: classNames,
    positive: classNames[positiveClass(input.classCount, favourable)],
    favourable: classNames[favourable],
    threshold: input.classCount === 2 ? (input.threshold ?? null) : null,
    groups: tallies.byGroup.map((tally, group) => ({
      name: groupNames[group],
      ...groupRates(tally, favourable),
      calibration: calibrations[group],
    })),
    acrossThresholds: acrossThresholds(input, input.threshold),
  };
}
