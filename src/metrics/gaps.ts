// The fairness gaps: which rates each one compares across which groups, and when it is undefined.
import { sum } from "../arrays.ts";
import { listed } from "../wording.ts";
import { type GapName, groupLabel, type Measure } from "./names.ts";
import { type Decisions, effectiveSize, type RateKind, rateOf, type Tallies, type Tally } from "./tally.ts";
import { presentClasses } from "./utility.ts";

/** A rate of fewer rows is too few to tell: it enters no gap, and the gap says so. */
export const MIN_GROUP_SIZE = 10;

/** One kind of rate, and the groups that have enough rows for it. */
export interface Family {
  readonly kind: RateKind;
  readonly groups: readonly number[];
}

/** Rates that would be equal under a fair model. */
export interface ComparedRates {
  /** Empty when the gap is undefined. */
  readonly families: readonly Family[];
  readonly reason?: string;
}

/** Whether a group has enough rows for a rate. Vague probabilities make many rows worth few. */
export function canTell({ byGroup, heads, squares, products }: Tallies, group: number, kind: RateKind) {
  const { of } = kind(byGroup[group]);
  const worth = products ? effectiveSize(of, kind(squares.byGroup[group]).of) : Number.POSITIVE_INFINITY;
  return of > 0 && Math.round(Math.min(worth, kind(heads.byGroup[group]).of)) >= MIN_GROUP_SIZE;
}

/** The groups that `minGroupShare` leaves out. */
export function minorGroups({ heads }: Tallies, { minGroupShare = 0 }: Decisions): number[] {
  const grouped = sum(heads.byGroup.map(({ rows }) => rows));
  return [...heads.byGroup.keys()].filter((group) => heads.byGroup[group].rows / grouped < minGroupShare);
}

function kindsOf(name: GapName, overall: Tally, { classCount, favourable }: Decisions): RateKind[] {
  if (name === "equalOpportunity") return [(group) => group.truePositives(favourable)];
  // Of two classes each mirrors the other, so one is enough.
  const classes = (ofMany: number[]) => (classCount === 2 ? [favourable] : ofMany);
  if (name === "statisticalParity")
    return classes([...overall.given.keys()]).map((target) => (group) => group.selected(target));
  return classes(presentClasses(overall)).flatMap((target): RateKind[] => [
    (group) => group.truePositives(target),
    (group) => group.falsePositives(target),
  ]);
}

const ROWS_COMPARED: Record<GapName, string> = {
  statisticalParity: "rows",
  equalOpportunity: "rows with the favourable outcome",
  equalizedOdds: "rows with one of the outcomes",
};

function listGroups(groups: readonly number[], { groupNames, attribute }: Decisions): string {
  const names = groups.map((group) => groupLabel(groupNames?.[group] ?? String(group), attribute));
  return `${groups.length === 1 ? "group" : "groups"} ${listed(names, 5)}`;
}

export function comparedRates(name: GapName, tallies: Tallies, decisions: Decisions): ComparedRates {
  const { overall, byGroup } = tallies.heads;
  const none = (reason: string) => ({ families: [], reason });
  if (byGroup.every((group) => group.rows === 0)) return none("No row has a known group.");
  if (byGroup.length < 2) return none("There is only one group.");
  if (name !== "statisticalParity" && overall.labelled === 0) return none("No row has a known outcome.");

  const minor = minorGroups(tallies, decisions);
  const candidates = [...byGroup.keys()].filter((group) => !minor.includes(group));
  const all = kindsOf(name, overall, decisions).map((kind) => ({
    kind,
    groups: candidates.filter((group) => canTell(tallies, group, kind)),
  }));
  const small = candidates.filter((group) => all.some(({ groups }) => !groups.includes(group)));
  const worth = tallies.products ? "the worth of " : "";
  const leftOut = [
    small.length > 0 &&
      `${listGroups(small, decisions)}: too few to tell (under ${worth}${MIN_GROUP_SIZE} ${ROWS_COMPARED[name]})`,
    minor.length > 0 && `${listGroups(minor, decisions)}: too small a share of the rows`,
  ]
    .filter(Boolean)
    .join("; and ");

  // One rare class out of many need not void the others' rates; of two, it is half of the gap.
  const families = all.filter(({ groups }) => groups.length >= 2);
  if (families.length < (decisions.classCount === 2 ? all.length : 1))
    return none(`Nothing to compare without ${leftOut}.`);
  return leftOut ? { families, reason: `Leaves out ${leftOut}.` } : { families };
}

/** The largest difference between two groups in any one kind of rate. */
export function largestGap({ families, reason }: ComparedRates, byGroup: readonly Tally[]): Measure {
  const ranges = families.map(({ kind, groups }) => {
    const rates = groups.map((group) => rateOf(kind(byGroup[group])));
    return Math.max(...rates) - Math.min(...rates);
  });
  return { value: ranges.length > 0 ? Math.max(...ranges) : null, reason };
}
