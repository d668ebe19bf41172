// The fairness gaps: which rates each one compares across groups, and when it is undefined.
import type { GapName, Measure } from "./names.ts";
import { type Decisions, rateOf, type Share, type Tallies, type Tally } from "./tally.ts";
import { presentClasses } from "./utility.ts";

/** A group with fewer rows is too few to tell: it enters no gap, and the gap says so. */
export const MIN_GROUP_SIZE = 10;

const MAX_NAMES_LISTED = 5;

/** Rates that would be equal under a fair model: a list per kind of rate, with an entry per group. */
export interface ComparedRates {
  /** Empty when the gap is undefined. */
  readonly families: readonly (readonly Share[])[];
  readonly reason?: string;
}

interface GapRule {
  /** The rows of a group that the gap can use. */
  size(group: Tally): number;
  unit: string;
  rates(group: Tally): Share[];
  /** What a group lacks when one of its rates has no rows. */
  lack: string;
}

function gapRules(overall: Tally, { classCount, favourable }: Decisions): Record<GapName, GapRule> {
  // Of two classes each mirrors the other, so one is enough.
  const classes = classCount === 2 ? [favourable] : [...overall.given.keys()];
  const outcomes = classCount === 2 ? [favourable] : presentClasses(overall);
  const onOutcomes = { size: (group: Tally) => group.labelled, unit: "rows with a known outcome" };
  return {
    statisticalParity: {
      size: (group) => group.rows,
      unit: "rows",
      rates: (group) => classes.map((target) => group.selected(target)),
      lack: "There is no row",
    },
    equalOpportunity: {
      ...onOutcomes,
      rates: (group) => [group.truePositives(favourable)],
      lack: "No row has the favourable outcome",
    },
    equalizedOdds: {
      ...onOutcomes,
      rates: (group) =>
        outcomes.flatMap((target) => [group.truePositives(target), group.falsePositives(target)]),
      lack: "One of the outcomes never occurs",
    },
  };
}

function listGroups(groups: readonly number[], names?: readonly string[]): string {
  const listed = groups.slice(0, MAX_NAMES_LISTED).map((group) => (names ? `"${names[group]}"` : group));
  const more = groups.length > listed.length ? ` and ${groups.length - listed.length} more` : "";
  return `${groups.length === 1 ? "group" : "groups"} ${listed.join(", ")}${more}`;
}

export function comparedRates(name: GapName, tallies: Tallies, decisions: Decisions): ComparedRates {
  const { overall, byGroup } = tallies;
  const { size, unit, rates, lack } = gapRules(overall, decisions)[name];
  const none = (reason: string) => ({ families: [], reason });
  if (byGroup.every((group) => group.rows === 0)) return none("No row has a known group.");
  if (byGroup.length < 2) return none("There is only one group.");
  if (size(overall) === 0) return none("No row has a known outcome.");

  const groups = [...byGroup.keys()];
  const large = groups.filter((group) => size(byGroup[group]) >= MIN_GROUP_SIZE);
  const small = groups.filter((group) => size(byGroup[group]) < MIN_GROUP_SIZE);
  const tooFew = `${listGroups(small, decisions.groupNames)}: too few to tell (under ${MIN_GROUP_SIZE} ${unit}).`;
  if (large.length < 2) return none(`Nothing to compare without ${tooFew}`);

  const ratesByGroup = large.map((group) => rates(byGroup[group]));
  const lacking = large.filter((_, index) => ratesByGroup[index].some(({ of }) => of === 0));
  if (lacking.length > 0) return none(`${lack} in ${listGroups(lacking, decisions.groupNames)}.`);

  const families = ratesByGroup[0].map((_, kind) => ratesByGroup.map((shares) => shares[kind]));
  return small.length > 0 ? { families, reason: `Leaves out ${tooFew}` } : { families };
}

/** The largest difference between two groups in any one kind of rate. */
export function largestGap({ families, reason }: ComparedRates): Measure {
  const ranges = families.map((shares) => {
    const rates = shares.map(rateOf).sort((a, b) => a - b);
    return rates[rates.length - 1] - rates[0];
  });
  return { value: ranges.length > 0 ? Math.max(...ranges) : null, reason };
}
