// What a result says of the group estimate.

import { pickRows } from "../arrays.ts";
import { evaluate } from "../metrics/index.ts";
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

/** Of estimated groups against the true ones. */
export function balancedAccuracyOn(
  nodes: Int32Array,
  estimates: Int32Array,
  groups: Int32Array,
): number | null {
  const [predictions, labels] = [pickRows(estimates, nodes), pickRows(groups, nodes)];
  const classCount = groups.reduce((largest, group) => Math.max(largest, group), 1) + 1;
  return evaluate({ predictions, labels, classCount, groupCount: 0, favourable: 0 }).balancedAccuracy;
}
