// Comparing models: paired differences over shared splits, and the front of a trade-off.
import { mean } from "../arrays.ts";
import type { Interval } from "./intervals.ts";
import type { MetricName, Metrics } from "./names.ts";
import { NORMAL_QUANTILE } from "./quantiles.ts";

export interface PairedDifference {
  readonly mean: number;
  readonly pairs: number;
  /** Student's, at 95%; null for a single pair. */
  readonly interval: Interval | null;
}

const FEW_DEGREES = [12.706, 4.303, 3.182, 2.776, 2.571];

/** The 97.5% point of Student's t: tabled for few degrees of freedom, then by Fisher's expansion. */
function studentQuantile(degrees: number): number {
  const z = NORMAL_QUANTILE;
  const terms = [
    z,
    (z ** 3 + z) / 4,
    (5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96,
    (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / 384,
  ];
  return FEW_DEGREES[degrees - 1] ?? terms.reduce((sum, term, power) => sum + term / degrees ** power, 0);
}

/** A metric in `runs` minus the same in `reference`, run by run; null if no run has both. */
export function pairedDifference(
  runs: readonly Metrics[],
  reference: readonly Metrics[],
  name: MetricName,
): PairedDifference | null {
  const differences = runs.flatMap((run, index) => {
    const other = reference[index]?.[name] ?? null;
    return run[name] === null || other === null ? [] : [run[name] - other];
  });
  const pairs = differences.length;
  if (pairs === 0) return null;
  const centre = mean(differences);
  if (pairs === 1) return { mean: centre, pairs, interval: null };
  const variance = mean(differences.map((difference) => (difference - centre) ** 2));
  const margin = studentQuantile(pairs - 1) * Math.sqrt(variance / (pairs - 1));
  return { mean: centre, pairs, interval: { low: centre - margin, high: centre + margin } };
}

/** The points that no other beats on both utility and gap, from the smallest gap up. */
export function tradeOffFront<Point extends { utility: number; gap: number }>(
  points: readonly Point[],
): Point[] {
  const front: Point[] = [];
  for (const point of points.toSorted((a, b) => a.gap - b.gap || b.utility - a.utility)) {
    if (front.length === 0 || point.utility > front[front.length - 1].utility) front.push(point);
  }
  return front;
}
