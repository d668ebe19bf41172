// How far each node counts as a member of each group, in the losses and in selection.
import { pickRows, UNKNOWN } from "../arrays.ts";
import { groupMeanWeights } from "../metrics/index.ts";
import type { GroupEstimate } from "./estimator.ts";

/** Stretching a weak estimate further would only drive a model to give everyone the same decision. */
const LEAST_EXPLAINED = 0.25;

/** Each node's group as a method may use it: known, or a probability for each group. */
export class Membership {
  readonly groupCount: number;
  /** Absent when every group outside the test split is known, and when the user gave probabilities. */
  readonly estimate: GroupEstimate | undefined;
  /** [nodes, groups]. Test nodes, and those known to be in a group too small to learn from, have only zeros. */
  #probabilities: Float32Array;
  #isGiven = false;

  /** The `hidden` nodes take their probabilities from the estimate. */
  constructor(knownGroups: Int32Array, groupCount: number, hidden?: Int32Array, estimate?: GroupEstimate) {
    const probabilities = new Float32Array(knownGroups.length * groupCount);
    for (let node = 0; node < knownGroups.length; node++)
      if (knownGroups[node] !== UNKNOWN) probabilities[node * groupCount + knownGroups[node]] = 1;
    for (const node of hidden ?? []) {
      const start = node * groupCount;
      probabilities.set(estimate?.probabilities.subarray(start, start + groupCount) ?? [], start);
    }
    this.groupCount = groupCount;
    this.estimate = estimate;
    this.#probabilities = probabilities;
  }

  /** From the user's own probabilities, [nodes, groups]. */
  static given(probabilities: Float32Array, groupCount: number): Membership {
    const membership = new Membership(new Int32Array(), groupCount);
    membership.#probabilities = probabilities;
    membership.#isGiven = true;
    return membership;
  }

  /** Whether some node's group is a matter of probability, so that counting the known ones would mislead. */
  get isUncertain(): boolean {
    return this.#isGiven || this.estimate !== undefined;
  }

  /** The node's probability of being in each group. */
  of(node: number): Float32Array {
    return this.#probabilities.subarray(node * this.groupCount, (node + 1) * this.groupCount);
  }

  /** The largest of those: 1 where the group is known, and 0 for a node that is in none. */
  confidence(node: number): number {
    let largest = 0;
    for (let cell = node * this.groupCount; cell < (node + 1) * this.groupCount; cell++)
      largest = Math.max(largest, this.#probabilities[cell]);
    return largest;
  }

  /**
   * For each group, a weight per node, such that Σ weight × value estimates the mean value of its members.
   * A group with no members among the nodes gets none. `importance` weighs the nodes beforehand.
   */
  averages(nodes: Int32Array, importance: (row: number) => number): (Float32Array | undefined)[] {
    const { groupCount } = this;
    const probabilities = pickRows(this.#probabilities, nodes, groupCount);
    const counts = new Float32Array(nodes.length);
    for (let row = 0; row < nodes.length; row++)
      if (this.confidence(nodes[row]) > 0) counts[row] = importance(row);
    if (this.#isGiven) return groupMeanWeights(probabilities, groupCount, counts);
    return Array.from({ length: groupCount }, (_, group) =>
      averageOver(probabilities, group, groupCount, counts),
    );
  }
}

/**
 * A mean weighted by probabilities mixes the groups, which shrinks their gap by a factor between 1 and the share
 * of the membership's variance that the probabilities explain: 1 if they hold all that the values tell of the
 * group. This stretches the gap back by the geometric mean of the two. Known groups need no stretch.
 */
function averageOver(probabilities: Float32Array, group: number, groupCount: number, counts: Float32Array) {
  let total = 0;
  let members = 0;
  let squares = 0;
  for (let row = 0; row < counts.length; row++) {
    const probability = probabilities[row * groupCount + group];
    total += counts[row];
    members += counts[row] * probability;
    squares += counts[row] * probability ** 2;
  }
  if (members === 0) return undefined;
  const byChance = members ** 2 / total;
  const explained = squares === members ? 1 : (squares - byChance) / (members - byChance);
  const stretch = 1 / Math.sqrt(Math.max(explained, LEAST_EXPLAINED));
  const weights = new Float32Array(counts.length);
  for (let row = 0; row < counts.length; row++) {
    const weight = Math.fround(counts[row] * probabilities[row * groupCount + group]) / members;
    weights[row] = weight + (stretch - 1) * (weight - counts[row] / total);
  }
  return weights;
}
