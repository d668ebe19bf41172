// A fairness policy as its user states it: how many are approved, and how far groups may differ.

import { z } from "zod";
import { InputError, option } from "../errors.ts";

const fraction = z.number().min(0).max(1).optional();
const inside = z.number().gt(0).lt(1).optional();
const cost = z.number().positive().optional();

export const policyFields = {
  approve: inside.describe(
    "share of people who get the favourable decision (default: the share with that outcome)",
  ),
  threshold: inside.describe("approve the share that the unmitigated model would at this score"),
  falseApprovalCost: cost.describe("cost of approving someone whose outcome is not the favourable one"),
  falseDenialCost: cost.describe("cost of denying someone whose outcome is the favourable one"),
  maxParityGap: fraction.describe(
    "limit on the difference between groups' rates of approval, where 0.02 is 2 points",
  ),
  maxOpportunityGap: fraction.describe("that limit among people with the favourable outcome"),
  maxOddsGap: fraction.describe("that limit among the people of each outcome"),
  maxGap: fraction.describe("limit on both the parity and the opportunity gap"),
  minRatio: fraction.describe("least rate of approval of any group, as a share of the highest"),
  limitBy: z
    .enum(["both", "each", "intersections"])
    .default("both")
    .describe("with several sensitive columns: limit each by itself, their intersections, or both"),
};

export type PolicyOptions = z.output<z.ZodObject<typeof policyFields>>;

export const POINT_OPTIONS = ["approve", "threshold", "falseApprovalCost", "falseDenialCost"] as const;

/** Gaps are fractions. Each is that of the worst pair of groups. */
export interface Gaps {
  readonly parity: number;
  readonly opportunity: number;
  readonly odds: number;
  /** The lowest rate of approval over the highest. */
  readonly ratio: number;
}

export type Limits = Partial<Gaps>;

export function limitsOf(options: Partial<PolicyOptions>): Limits {
  const { maxParityGap, maxOpportunityGap, maxOddsGap, maxGap, minRatio } = options;
  const tighter = (own: number | undefined) => (own === undefined ? maxGap : Math.min(own, maxGap ?? own));
  const limits = {
    parity: tighter(maxParityGap),
    opportunity: tighter(maxOpportunityGap),
    odds: maxOddsGap,
    ratio: minRatio,
  };
  return Object.fromEntries(Object.entries(limits).filter(([, limit]) => limit !== undefined));
}

export const hasLimits = (limits: Limits) => Object.keys(limits).length > 0;

/** How far the worst of the gaps is past its limit. */
export function excessOf(gaps: Gaps, { parity = 1, opportunity = 1, odds = 1, ratio = 0 }: Limits): number {
  return Math.max(
    0,
    gaps.parity - parity,
    gaps.opportunity - opportunity,
    gaps.odds - odds,
    ratio - gaps.ratio,
  );
}

export function checkPolicy({ approve, threshold, falseApprovalCost, falseDenialCost }: PolicyOptions): void {
  const [approval, denial] = [option("falseApprovalCost"), option("falseDenialCost")];
  if ((falseApprovalCost === undefined) !== (falseDenialCost === undefined)) {
    throw new InputError(`Only the ratio of the two costs counts. Give both ${approval} and ${denial}.`);
  }
  if ([approve, threshold, falseApprovalCost].filter((stated) => stated !== undefined).length > 1) {
    throw new InputError(
      `${option("approve")}, ${option("threshold")} and the two costs each say how many are approved. Give one of them.`,
    );
  }
}

/** Shares of approvals this close count as equal, since rows and tied scores cannot be divided. */
export const SHARE_TOLERANCE = 0.015;

export const isSameShare = (one: number, other: number, rows: number) =>
  Math.abs(one - other) <= SHARE_TOLERANCE + 1 / rows;

/** A share of approvals, or else the score of the positive class from which the decision is positive. */
export type OperatingPoint = { readonly share: number } | { readonly threshold: number };

/** `outcomeShare` is that of the favourable outcome. Of costs, it is the threshold at which the two errors break even. */
export function operatingPoint(
  options: PolicyOptions,
  favourable: number,
  outcomeShare: number,
): OperatingPoint {
  const { approve, threshold, falseApprovalCost, falseDenialCost } = options;
  if (falseApprovalCost !== undefined && falseDenialCost !== undefined) {
    const ofPositive = favourable === 1 ? falseApprovalCost : falseDenialCost;
    return { threshold: ofPositive / (falseApprovalCost + falseDenialCost) };
  }
  return threshold === undefined ? { share: approve ?? outcomeShare } : { threshold };
}
