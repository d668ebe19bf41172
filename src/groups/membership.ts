// How far each node counts as a member of each group, in the losses and in selection.
import { UNKNOWN } from "../arrays.ts";
import type { GroupEstimate } from "./estimator.ts";

/** Stretching a weak estimate further would only drive a model to give everyone the same decision. */
const LEAST_EXPLAINED = 0.25;

export class Membership {
  readonly groupCount: number;
  /** Absent when every group outside the test split is known. */
  readonly estimate: GroupEstimate | undefined;
  /** [nodes, groups]. Test nodes, and those known to be in a group too small to learn from, have only zeros. */
  readonly #probabilities: Float32Array;

  /** The `hidden` nodes take their probabilities from the estimate. */
  constructor(knownGroups: Int32Array, groupCount: number, hidden?: Int32Array, estimate?: GroupEstimate) {
    const probabilities = new Float32Array(knownGroups.length * groupCount);
    knownGroups.forEach((group, node) => {
      if (group !== UNKNOWN) probabilities[node * groupCount + group] = 1;
    });
    for (const node of hidden ?? []) {
      const start = node * groupCount;
      probabilities.set(estimate?.probabilities.subarray(start, start + groupCount) ?? [], start);
    }
    this.groupCount = groupCount;
    this.estimate = estimate;
    this.#probabilities = probabilities;
  }

  /** The node's probability of being in each group. */
  of(node: number): Float32Array {
    return this.#probabilities.subarray(node * this.groupCount, (node + 1) * this.groupCount);
  }

  /** The largest of those: 1 where the group is known, and 0 for a node that is in none. */
  confidence(node: number): number {
    return Math.max(0, ...this.of(node));
  }

  /**
   * For each group, a weight per node, such that Σ weight × value estimates the mean value of its members.
   * A group with no members among the nodes gets none. `importance` weighs the nodes beforehand.
   */
  averages(nodes: Int32Array, importance: (row: number) => number): (Float32Array | undefined)[] {
    const counts = Float64Array.from(nodes, (node, row) => (this.confidence(node) > 0 ? importance(row) : 0));
    return Array.from({ length: this.groupCount }, (_, group) =>
      averageOver(
        Float64Array.from(nodes, (node) => this.#probabilities[node * this.groupCount + group]),
        counts,
      ),
    );
  }
}

/**
 * A mean weighted by probabilities mixes the groups, which shrinks their gap by a factor between 1 and the share
 * of the membership's variance that the probabilities explain: 1 if they hold all that the values tell of the
 * group. This stretches the gap back by the geometric mean of the two. Known groups need no stretch.
 */
function averageOver(probabilities: Float64Array, counts: Float64Array): Float32Array | undefined {
  let [total, members, squares] = [0, 0, 0];
  counts.forEach((count, row) => {
    total += count;
    members += count * probabilities[row];
    squares += count * probabilities[row] ** 2;
  });
  if (members === 0) return undefined;
  const byChance = members ** 2 / total;
  const explained = squares === members ? 1 : (squares - byChance) / (members - byChance);
  const stretch = 1 / Math.sqrt(Math.max(explained, LEAST_EXPLAINED));
  return Float32Array.from(counts, (count, row) => {
    const weight = Math.fround(count * probabilities[row]) / members;
    return weight + (stretch - 1) * (weight - count / total);
  });
}
