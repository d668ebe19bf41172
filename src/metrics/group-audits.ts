// Each group's rates, and its impact ratio against a reference group.

import type { Calibration } from "./calibration.ts";
import { canTell, minorGroups } from "./gaps.ts";
import { type Estimate, groupRate, type Rate, ratioBetween } from "./intervals.ts";
import { type Decisions, type RateKind, rateOf, type Tallies } from "./tally.ts";
import { positiveClass } from "./utility.ts";

/** A rate is null where under 10 of the group's rows bear on it. */
export interface GroupAudit {
  readonly name: string;
  /** Where groups are estimated, the expected number. */
  readonly rows: number;
  readonly labelledRows: number;
  readonly tooFew: boolean;
  /** In no gap or ratio: too few, or under the smallest share that was asked for. */
  readonly leftOut: boolean;
  /** Given the favourable decision: the selection rate. */
  readonly favourableRate: Rate | null;
  /** `favourableRate` over the reference group's. */
  readonly impactRatio: Estimate | null;
  /** Had the favourable outcome. */
  readonly outcomeRate: Rate | null;
  /** Given the favourable decision, of those who had that outcome: what equal opportunity compares. */
  readonly opportunityRate: Rate | null;
  /** Of the positive class. */
  readonly truePositiveRate: Rate | null;
  readonly falsePositiveRate: Rate | null;
  readonly accuracy: Rate | null;
  readonly calibration: Calibration | null;
}

interface GroupsInput extends Decisions {
  readonly groupNames: readonly string[];
  readonly reference?: number;
}

export function auditGroups(
  input: GroupsInput,
  tallies: Tallies,
  calibrations: readonly (Calibration | null)[],
) {
  const { groupNames, favourable } = input;
  const positive = positiveClass(input.classCount, favourable);
  const selected: RateKind = (tally) => tally.selected(favourable);
  const selectionRate = (group: number) => rateOf(selected(tallies.byGroup[group]));

  const minor = minorGroups(tallies, input);
  const compared = [...tallies.byGroup.keys()].filter(
    (group) => canTell(tallies, group, selected) && !minor.includes(group),
  );
  const reference = input.reference ?? compared.toSorted((a, b) => selectionRate(b) - selectionRate(a))[0];
  const hasRatios =
    compared.length > 1 && compared.includes(reference) && groupRate(tallies, selected, reference).low > 0;

  const groups = tallies.heads.byGroup.map(({ rows, labelled }, group): GroupAudit => {
    const rate = (kind: RateKind) => (canTell(tallies, group, kind) ? groupRate(tallies, kind, group) : null);
    const leftOut = !compared.includes(group);
    const outcomeRate = rate((tally) => tally.occurred(favourable));
    const calibration = calibrations[group] ?? null;
    return {
      name: groupNames[group],
      rows: Math.round(rows),
      labelledRows: Math.round(labelled),
      tooFew: !canTell(tallies, group, selected),
      leftOut,
      favourableRate: rate(selected),
      impactRatio: hasRatios && !leftOut ? ratioBetween(tallies, selected, group, reference) : null,
      outcomeRate,
      opportunityRate: rate((tally) => tally.truePositives(favourable)),
      truePositiveRate: rate((tally) => tally.truePositives(positive)),
      falsePositiveRate: rate((tally) => tally.falsePositives(positive)),
      accuracy: rate((tally) => tally.correct),
      calibration: outcomeRate && calibration && { ...calibration, observed: outcomeRate },
    };
  });
  return { reference: hasRatios ? groupNames[reference] : null, groups };
}
