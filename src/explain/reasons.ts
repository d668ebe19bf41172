// Each person's reasons: the inputs that most lowered their chance of the favourable decision.
import { z } from "zod";
import { LIMITS } from "../io/index.ts";

export const reasonsField = z
  .int()
  .min(1)
  .max(LIMITS.columns)
  .optional()
  .describe("give each person up to this many reasons: the columns that most lowered their score");

/** One input that lowered a person's score. */
export interface Reason {
  /** A column's name, or "(links)" or "(group)". */
  readonly column: string;
  /** In log-odds of the favourable outcome, and below 0. */
  readonly effect: number;
}

/** A smaller effect may be rounding. */
const LEAST_EFFECT = 1e-4;

/** The strongest first, and of equals the earlier. */
export function reasonsIn(effects: Float32Array, inputs: readonly string[], most: number): Reason[] {
  const reasons: Reason[] = [];
  for (let input = 0; input < inputs.length; input++) {
    const effect = effects[input];
    if (!(effect < -LEAST_EFFECT)) continue;
    let place = reasons.length;
    while (place > 0 && reasons[place - 1].effect > effect) place--;
    if (place === most) continue;
    reasons.splice(place, 0, { column: inputs[input], effect });
    if (reasons.length > most) reasons.pop();
  }
  return reasons;
}
