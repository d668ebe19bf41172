// What a result says of its policy: whether it was met, and the record of the search for a fairer model.

import { KEPT_SKILL } from "./frontier.ts";
import { type Gaps, hasLimits, type Limits } from "./options.ts";
import type { Reading } from "./panel.ts";
import type { GapKind } from "./rates.ts";

/** A model on the held-out rows. Gaps are those that the limits bind, with unknown groups estimated. */
export interface FrontierPoint extends Omit<Gaps, "odds"> {
  readonly balancedAccuracy: number;
  /** Of approvals. */
  readonly share: number;
  /** Only under a limit on it. */
  readonly odds?: number;
}

export interface PolicyOutcome {
  /** False if a stated limit does not hold on the held-out rows. */
  readonly met: boolean;
  readonly limits: Limits;
  /** The score from which the saved model decides for the positive class. */
  readonly threshold: number;
  /** The share of approvals that was asked for, and what the saved model gives the rows that set its threshold. */
  readonly share: { readonly asked?: number; readonly given: number };
  /** How many held-out rows the models were judged on. */
  readonly rows: number;
  /** Why this model was kept, in a sentence. */
  readonly reason: string;
  /** From the unmitigated model on. A method that has no frontier gives its one model. */
  readonly frontier: readonly FrontierPoint[];
  /** An index into `frontier`. */
  readonly chosen: number;
  /** The model in use today, cut at the same share. */
  readonly incumbent?: FrontierPoint;
}

export function frontierPoint(
  { balancedAccuracy, share, gaps: { odds, ...gaps } }: Reading,
  limits: Limits,
): FrontierPoint {
  return { balancedAccuracy, share, ...gaps, ...(limits.odds !== undefined && { odds }) };
}

const GAP_TITLES = { parity: "parity", opportunity: "equal opportunity", odds: "equalized odds" };

/** A gap in points, or a ratio, with as many more digits as it takes to show a limit whole, or a figure past it. */
function shown(kind: string, value: number, limit?: number): string {
  const [scale, least] = kind === "ratio" ? [1, 2] : [100, 1];
  const isFaithful = (digits: number) => {
    const rounded = Number((scale * value).toFixed(digits)) / scale;
    const isAt = (other: number) => Math.abs(rounded - other) < 1e-9;
    return isAt(value) || (limit !== undefined && !isAt(limit));
  };
  return (scale * value).toFixed([least, least + 1].find(isFaithful) ?? least + 2);
}

/** "a parity gap of at most 2.0 points and an impact ratio of at least 0.90" */
export function describeLimits({ ratio, ...gaps }: Limits): string {
  const parts = Object.entries(gaps).map(
    ([kind, limit]) =>
      `${kind === "parity" ? "a" : "an"} ${GAP_TITLES[kind as GapKind]} gap of at most ${shown(kind, limit)} points`,
  );
  if (ratio !== undefined) parts.push(`an impact ratio of at least ${shown("ratio", ratio)}`);
  return parts.join(" and ");
}

/** The held-out figures that the limits bind. */
export function describeGaps(point: Partial<Gaps>, limits: Limits): string {
  const figures = (Object.keys(limits) as (keyof Gaps)[]).map((kind) => {
    const title = kind === "ratio" ? "impact ratio" : `${GAP_TITLES[kind]} gap`;
    return `${title} ${shown(kind, point[kind] ?? 0, limits[kind])}`;
  });
  return figures.join(", ");
}

export function reasonFor(limits: Limits, met: boolean, chosen: number, hasFrontier: boolean): string {
  if (!hasLimits(limits)) {
    if (!hasFrontier) return "No limit was stated, so validation chose the epoch alone.";
    const rule = `the smallest parity and opportunity gaps, to within their noise, among the models that keep ${100 * KEPT_SKILL}% of the unmitigated balanced accuracy over chance`;
    return `No limit was stated. ${chosen === 0 ? "The unmitigated model already has" : "This model has"} ${rule}.`;
  }
  if (!met) return "No model that was tried meets the limits, and this one comes nearest.";
  if (!hasFrontier) return "This model meets the limits.";
  return chosen === 0
    ? "The unmitigated model meets the limits, so it is kept."
    : "Of the models that meet the limits, this one is the nearest to the unmitigated model.";
}
