// What a result says of the group estimate.
import type { HeldOut } from "./estimator.ts";

/** An estimate must cover this share of the way from chance to perfection, and beat chance by more than luck. */
const LEAST_GAIN = 0.2;
const ONE_SIDED_95 = 1.645;

const percent = (share: number) => `${Math.round(100 * share)}%`;

export function heldOutBalancedAccuracy(heldOut: readonly HeldOut[]): number {
  return heldOut.reduce((sum, { right, of }) => sum + right / of, 0) / heldOut.length;
}

/** A warning where the estimate is near chance, and otherwise nothing. */
export function estimateNotes(heldOut: readonly HeldOut[]): string[] {
  const accuracy = heldOutBalancedAccuracy(heldOut);
  const chance = 1 / heldOut.length;
  const luck = Math.sqrt(heldOut.reduce((sum, { of }) => sum + (chance * (1 - chance)) / of, 0)) * chance;
  if (accuracy - chance >= Math.max(LEAST_GAIN * (1 - chance), ONE_SIDED_95 * luck)) return [];
  return [
    `The estimate of the unknown groups cannot be told from guessing (held-out balanced accuracy ${percent(accuracy)}; ` +
      `chance is ${percent(chance)}), so the gaps could not be controlled beyond the people whose group is known.`,
  ];
}
