// The one rule that chooses between models: epochs, a method's candidates, a search's trials, a frontier's points.

export interface Standing {
  /** Balanced accuracy over chance. */
  readonly skill: number;
  /** How far it is past the limits. */
  readonly excess: number;
  /** Higher is better. */
  readonly merit: number;
}

export interface Rule {
  /** Decisions by lot have no gaps. So where gaps count, a model needs this much skill to be chosen. */
  readonly leastSkill?: number;
}

/** The position of the best: of those with enough skill, the least past the limits, then the highest merit, then the first. */
export function choose(standings: readonly Standing[], { leastSkill = -Infinity }: Rule = {}): number {
  const skilled = standings.filter(({ skill }) => skill >= leastSkill);
  const eligible = skilled.length > 0 ? skilled : standings;
  const leastExcess = Math.min(...eligible.map(({ excess }) => excess));
  const nearest = eligible.filter(({ excess }) => excess === leastExcess);
  const mostMerit = Math.max(...nearest.map(({ merit }) => merit));
  return standings.indexOf(nearest.find(({ merit }) => merit === mostMerit) ?? nearest[0]);
}

/** Skill may fall this much further, since on a rare class it is mostly noise. */
const SKILL_ALLOWANCE = 0.01;

/** What a model trained by itself must keep of the most skill among its rivals. */
export const halfOf = (mostSkill: number) => mostSkill / 2 - SKILL_ALLOWANCE;
