// The one rule by which validation chooses: between epochs, a method's candidates, and a search's trials.
import type { Metrics } from "../metrics/index.ts";

export interface Validation {
  /** Its gaps are those among the nodes whose group is known. */
  readonly metrics: Metrics;
  /** Parity gap + opportunity gap, with hidden groups estimated. */
  readonly gaps: number;
  /** Balanced accuracy over chance. */
  readonly skill: number;
}

export interface Preference {
  /** What a point of the gaps costs in AUC. */
  readonly gapWeight?: number;
  /** The limit on each of the two gaps. */
  readonly maxGap?: number;
}

/** Skill may fall this much further, since on a rare class it is mostly noise. */
const SKILL_ALLOWANCE = 0.01;

/** How far the larger gap is over the limit. */
export function excessOf({ metrics }: Validation, { maxGap = Infinity }: Preference): number {
  return Math.max(0, (metrics.statisticalParity ?? 0) - maxGap, (metrics.equalOpportunity ?? 0) - maxGap);
}

/**
 * The position of the best: the least over the limit, and then the highest AUC − gapWeight × gaps. Of equals, the first.
 * One decision for everyone has no gaps and keeps the AUC, so where gaps count, a model needs half of `mostSkill`.
 */
export function choose(
  validations: readonly Validation[],
  preference: Preference,
  mostSkill = Math.max(...validations.map(({ skill }) => skill)),
): number {
  const { gapWeight = 0, maxGap } = preference;
  const gapsCount = gapWeight > 0 || maxGap !== undefined;
  const ranked = validations.map((validation, position) => ({
    position,
    useless: +(gapsCount && validation.skill < mostSkill / 2 - SKILL_ALLOWANCE),
    excess: excessOf(validation, preference),
    merit: (validation.metrics.auc ?? validation.metrics.accuracy ?? 0) - gapWeight * validation.gaps,
  }));
  ranked.sort((a, b) => a.useless - b.useless || a.excess - b.excess || b.merit - a.merit);
  return ranked[0].position;
}
