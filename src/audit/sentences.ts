// One plain sentence for each thing that an audit finds.
import {
  type Audit,
  type GroupAudit,
  groupLabel,
  type Interval,
  METRIC_TITLES,
  MIN_GROUP_SIZE,
} from "../metrics/index.ts";
import { counted, listed, percent, quoted } from "../wording.ts";
import type { Breakdown } from "./breakdown.ts";

export const FOUR_FIFTHS = 0.8;

const between = ({ low, high }: Interval) => `95% interval ${percent(low)} to ${percent(high)}`;
const namesOf = (audit: Audit, groups: readonly GroupAudit[]) =>
  groups.map(({ name }) => groupLabel(name, audit.attribute));
const named = (audit: Audit, name: string) => quoted(groupLabel(name, audit.attribute));

/** A threshold without the digits that halving leaves behind. */
export const shownThreshold = (threshold: number) => String(Number(threshold.toPrecision(7)));

/** Comes before all else, since such decisions have small gaps whatever their merit. */
export function constantSentence(audit: Audit): string | undefined {
  const { noBetterThanConstant, positiveRate, balancedAccuracy, intervals, positive, favourable } = audit;
  if (!noBetterThanConstant || positiveRate === null) return undefined;
  const favoured = positive === favourable ? positiveRate : 1 - positiveRate;
  const moral = "so small gaps say nothing of fairness";
  if (favoured === 0 || favoured === 1) {
    const who = favoured === 1 ? "Everyone" : "No one";
    return `${who} gets the favourable decision, which is no better than a constant model, ${moral}.`;
  }
  if (!intervals.balancedAccuracy)
    return `${percent(favoured)}% get the favourable decision, which is no better than a constant model, ${moral}.`;
  return (
    `As far as these rows show, the decisions are no better than a constant model's, which gives everyone the same one, ${moral}. ` +
    `Their balanced accuracy is ${percent(balancedAccuracy)}% (${between(intervals.balancedAccuracy)}).`
  );
}

export function scopeSentence(audit: Breakdown): string {
  const { rows, labelledRows, favourable, positive, threshold, thresholdRule, weighted } = audit;
  const outcomes =
    labelledRows < rows && labelledRows > 0 ? `, with ${counted(labelledRows, "known outcome")}` : "";
  const lowest = threshold === null ? undefined : `${shownThreshold(threshold)} or more`;
  const rule = thresholdRule === "median" ? `above the median (${lowest})` : `of ${lowest}`;
  return [
    `This covers ${counted(rows, "decision")}${outcomes}.`,
    weighted && "Rates are weighted; counts of rows are not.",
    audit.groupsEstimated && "Groups are estimated from their probabilities, which widens the intervals.",
    `The favourable outcome is ${quoted(favourable)}, and the positive one is ${positive === favourable ? "the same" : quoted(positive)}.`,
    lowest && `A score ${rule} is a positive decision.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function utilitySentence({ accuracy, balancedAccuracy, auc }: Audit): string | undefined {
  if (accuracy === null) return undefined;
  const others = [
    balancedAccuracy !== null && `balanced accuracy is ${percent(balancedAccuracy)}%`,
    auc !== null && `AUC is ${percent(auc)}%`,
  ].filter(Boolean);
  return `${percent(accuracy)}% of decisions are right${others.length > 0 ? `; ${others.join(" and ")}` : ""}.`;
}

/** The groups with the highest and the lowest value of a rate. */
function extremes(audit: Audit, rate: "favourableRate" | "opportunityRate"): string | undefined {
  const rated = audit.groups
    .flatMap((group) => (group[rate] && !group.leftOut ? [{ name: group.name, ...group[rate] }] : []))
    .sort((a, b) => b.value - a.value);
  if (rated.length < 2) return undefined;
  const ends = [rated[0], rated[rated.length - 1]];
  return ends.map(({ name, value }) => `${percent(value)}% of ${named(audit, name)}`).join(" and ");
}

function judged(value: number | null, interval: Interval): string {
  const verdict = interval.low > 0 ? "is more than chance would explain" : "cannot be told from zero";
  return `${percent(value)} points (${between(interval)}), ${verdict}`;
}

export function paritySentence(audit: Audit): string {
  const interval = audit.intervals.statisticalParity;
  if (!interval) return `The parity gap cannot be measured. ${audit.reasons.statisticalParity}`;
  const across = audit.classes.length > 2 ? " over all classes" : "";
  return (
    `The favourable decision goes to ${extremes(audit, "favourableRate")}. ` +
    `The parity gap${across}, ${judged(audit.statisticalParity, interval)}.`
  );
}

export function fourFifthsSentence(audit: Audit): string | undefined {
  const { fourFifthsRatio, intervals, noBetterThanConstant } = audit;
  const interval = intervals.fourFifthsRatio;
  if (fourFifthsRatio === null || !interval) return undefined;
  const ratio = `The lowest rate is ${percent(fourFifthsRatio)}% of the highest (${between(interval)})`;
  if (fourFifthsRatio >= FOUR_FIFTHS && noBetterThanConstant) return `${ratio}.`;
  const verdict = fourFifthsRatio >= FOUR_FIFTHS ? "meets" : "falls short of";
  const isInDoubt = interval.low < FOUR_FIFTHS && interval.high >= FOUR_FIFTHS;
  return `${ratio}, which ${verdict} the four-fifths rule${isInDoubt ? ", but there are too few rows to be sure" : ""}.`;
}

/** Of two groups, the lower over the higher has been said already. */
export function impactSentence(audit: Audit): string | undefined {
  if (!audit.reference) return undefined;
  const ratios = audit.groups
    .flatMap(({ name, impactRatio }) =>
      impactRatio && name !== audit.reference ? [{ name, ...impactRatio }] : [],
    )
    .sort((a, b) => a.value - b.value);
  const shown =
    ratios.length === 1
      ? ratios.filter(({ value }) => value > 1)
      : ratios.filter(({ value }) => value < FOUR_FIFTHS);
  if (shown.length === 0) return undefined;
  const first = shown.slice(0, 5).map(({ name, value }) => `${percent(value)}% for ${named(audit, name)}`);
  const more = shown.length > first.length ? `, and under 80% for ${shown.length - first.length} more` : "";
  return `Against ${named(audit, audit.reference)}, the impact ratio is ${first.join(", ")}${more}.`;
}

export function opportunitySentence(audit: Audit): string {
  const interval = audit.intervals.equalOpportunity;
  if (!interval) return `The equal opportunity gap cannot be measured. ${audit.reasons.equalOpportunity}`;
  const rates = extremes(audit, "opportunityRate");
  const lacking = audit.groups.filter((group) => !group.leftOut && group.opportunityRate === null);
  return [
    rates && `Of those with the favourable outcome, ${rates} get that decision.`,
    `The equal opportunity gap, ${judged(audit.equalOpportunity, interval)}.`,
    lacking.length > 0 &&
      `It leaves out ${listed(namesOf(audit, lacking))}, where under ${MIN_GROUP_SIZE} rows have that outcome.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The odds gap gets no verdict of its own: it may equal the opportunity gap, and owe its verdict to the other. */
export function oddsSentence({ equalizedOdds, otherOutcomeGap }: Audit): string | undefined {
  if (equalizedOdds === null) return undefined;
  const size = `${percent(equalizedOdds)} points`;
  if (!otherOutcomeGap)
    return `The equalized odds gap, the largest in any class's true or false positive rate, is ${size}.`;
  return (
    `The same gap among those with the other outcome, ${judged(otherOutcomeGap.value, otherOutcomeGap)}. ` +
    `The equalized odds gap is the larger of the two, ${size}.`
  );
}

/** The groups with a calibration, and those whose mean score is outside the interval of what happened, worst first. */
function calibrationsOf(audit: Audit) {
  const groups = audit.groups.flatMap(({ name, calibration, leftOut }) =>
    calibration && !leftOut ? [{ name, ...calibration }] : [],
  );
  const miss = ({ predicted, observed }: (typeof groups)[number]) => Math.abs(predicted - observed.value);
  const off = groups.filter(
    ({ predicted, observed }) => predicted < observed.low || predicted > observed.high,
  );
  return { groups, off: off.sort((a, b) => miss(b) - miss(a)) };
}

export function calibrationSentence(audit: Audit): string | undefined {
  const { groups, off } = calibrationsOf(audit);
  if (groups.length === 0) return undefined;
  if (off.length === 0)
    return "Calibration: in each group, the mean score is within chance of how often the outcome came.";
  const misses = off
    .slice(0, 3)
    .map(
      ({ name, predicted, observed }) =>
        `for ${named(audit, name)}, ${percent(predicted)}% where ${percent(observed.value)}% had it (${between(observed)})`,
    );
  return (
    `Calibration: scores misjudge the chance of the favourable outcome in ${off.length} of ${counted(groups.length, "group")}. ` +
    `They predict, ${misses.join("; ")}.`
  );
}

/** The gaps, the calibration and who is left out, for where there is room for little. */
export function briefSentences(audit: Audit): (string | false)[] {
  const real = (["statisticalParity", "equalOpportunity"] as const)
    .filter((name) => (audit.intervals[name]?.low ?? 0) > 0)
    .map((name) => `the ${METRIC_TITLES[name].toLowerCase()} of ${percent(audit[name])} points`);
  const { otherOutcomeGap: other, rowsWithoutGroup } = audit;
  if (other && other.low > 0)
    real.push(`a gap of ${percent(other.value)} among those with the other outcome`);
  const { groups, off } = calibrationsOf(audit);
  const small = audit.groups.filter((group) => group.leftOut).length;
  const leftOut = [
    small > 0 && counted(small, "small group"),
    rowsWithoutGroup > 0 && `${counted(rowsWithoutGroup, "row")} with no group`,
  ].filter(Boolean);
  return [
    real.length > 0 ? `More than chance would explain: ${real.join(", ")}.` : "No gap can be told from zero.",
    off.length > 0 && `Calibration is off in ${off.length} of ${counted(groups.length, "group")}.`,
    leftOut.length > 0 && `Left out: ${leftOut.join(" and ")}.`,
  ];
}

export function leftOutSentences(audit: Audit): (string | undefined)[] {
  const few = namesOf(
    audit,
    audit.groups.filter((group) => group.tooFew),
  );
  const minor = namesOf(
    audit,
    audit.groups.filter((group) => group.leftOut && !group.tooFew),
  );
  const worth = audit.groupsEstimated ? "the worth of " : "";
  const unless = (count: number, sentence: string) => (count > 0 ? sentence : undefined);
  return [
    unless(
      few.length,
      `Too few to tell (under ${worth}${MIN_GROUP_SIZE} rows), and so in no gap: ${listed(few)}.`,
    ),
    unless(minor.length, `Under the smallest share asked for, and so in no gap: ${listed(minor)}.`),
    unless(
      audit.rowsWithoutGroup,
      `The gaps leave out ${counted(audit.rowsWithoutGroup, "row")} with no group.`,
    ),
  ];
}
