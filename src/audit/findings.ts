// An audit's result in plain sentences.

import { type Audit, type GapName, type Interval, MIN_GROUP_SIZE } from "../metrics/index.ts";
import { counted, listed, percent, quoted } from "../wording.ts";

export const FOUR_FIFTHS = 0.8;

const between = ({ low, high }: Interval) => `95% interval ${percent(low)} to ${percent(high)}`;

function scope({ rows, labelledRows, favourable, positive, threshold }: Audit): string {
  const outcomes = labelledRows < rows ? `, with ${counted(labelledRows, "known outcome")}` : "";
  return [
    `This covers ${counted(rows, "decision")}${outcomes}.`,
    `The favourable outcome is ${quoted(favourable)}, and the positive one is ${positive === favourable ? "the same" : quoted(positive)}.`,
    ...(threshold === null ? [] : [`A score of ${threshold} or more is a positive decision.`]),
  ].join(" ");
}

function utility({ accuracy, balancedAccuracy, auc }: Audit): string | undefined {
  if (accuracy === null) return undefined;
  const others = [
    balancedAccuracy !== null && `balanced accuracy is ${percent(balancedAccuracy)}%`,
    auc !== null && `AUC is ${percent(auc)}%`,
  ].filter(Boolean);
  return `${percent(accuracy)}% of decisions are right${others.length > 0 ? `; ${others.join(" and ")}` : ""}.`;
}

function sameForAll({ groups }: Audit): string | undefined {
  const rates = groups.flatMap(({ favourableRate }) => (favourableRate ? [favourableRate.value] : []));
  if (rates.length === 0 || !rates.every((rate) => rate === Math.round(rates[0]))) return undefined;
  return `${rates[0] === 1 ? "Everyone" : "No one"} in the groups compared gets the favourable decision, so small gaps say nothing of fairness.`;
}

/** The groups with the highest and the lowest value of a rate. */
function extremes({ groups }: Audit, rate: "favourableRate" | "opportunityRate"): string {
  const rated = groups.flatMap((group) =>
    group[rate] ? [{ name: group.name, value: group[rate].value }] : [],
  );
  rated.sort((a, b) => b.value - a.value);
  const ends = [rated[0], rated[rated.length - 1]];
  return ends.map(({ name, value }) => `${percent(value)}% of group ${quoted(name)}`).join(" and ");
}

function gap(audit: Audit, name: GapName, title: string, lead?: () => string): string {
  const interval = audit.intervals[name];
  if (!interval) return `The ${title} gap cannot be measured. ${audit.reasons[name]}`;
  const verdict = interval.low > 0 ? "is more than chance would explain" : "cannot be told from zero";
  const across = audit.classes.length > 2 && name !== "equalOpportunity" ? " over all classes" : "";
  const sentence = `The ${title} gap${across}, ${percent(audit[name])} points (${between(interval)}), ${verdict}.`;
  return lead ? `${lead()} ${sentence}` : sentence;
}

function fourFifths({ fourFifthsRatio, intervals }: Audit): string | undefined {
  const interval = intervals.fourFifthsRatio;
  if (fourFifthsRatio === null || !interval) return undefined;
  const verdict = fourFifthsRatio >= FOUR_FIFTHS ? "meets" : "falls short of";
  const doubt =
    interval.low < FOUR_FIFTHS && interval.high >= FOUR_FIFTHS
      ? ", but there are too few rows to be sure"
      : "";
  const ratio = `${percent(fourFifthsRatio)}% of the highest (${between(interval)})`;
  return `The lowest rate is ${ratio}, which ${verdict} the four-fifths rule${doubt}.`;
}

function leftOut({ groups, rowsWithoutGroup }: Audit): (string | false)[] {
  const small = groups.filter((group) => group.tooFew).map((group) => group.name);
  return [
    small.length > 0 && `Too few to tell (under ${MIN_GROUP_SIZE} rows), and so in no gap: ${listed(small)}.`,
    rowsWithoutGroup > 0 && `The gaps leave out ${counted(rowsWithoutGroup, "row")} with no group.`,
  ];
}

export function findingsOf(audit: Audit): string[] {
  const parity = () => `The favourable decision goes to ${extremes(audit, "favourableRate")}.`;
  const opportunity = () =>
    `Of those with the favourable outcome, ${extremes(audit, "opportunityRate")} get that decision.`;
  return [
    scope(audit),
    utility(audit),
    sameForAll(audit),
    gap(audit, "statisticalParity", "parity", parity),
    fourFifths(audit),
    gap(audit, "equalOpportunity", "equal opportunity", opportunity),
    audit.equalOpportunity !== null && gap(audit, "equalizedOdds", "equalized odds"),
    ...leftOut(audit),
  ].filter((sentence) => typeof sentence === "string");
}
