// Estimates the groups that are not known, from the features and the graph, and measures how well it does.

import { UNKNOWN } from "../arrays.ts";
import { Selection, scope } from "../autograd/index.ts";
import { Draws } from "../draws.ts";
import { Blend, type Evidence, type Example } from "./blend.ts";
import { groupEvidence, type LinkedFeatures, SOURCE_COUNT } from "./evidence.ts";

const FOLDS = 5;
/** More examples would not change the blend's few coefficients. */
const MOST_EXAMPLES = 2000;
/** A group needs this many known members, so that each fold leaves two to learn from. */
export const LEAST_KNOWN = 3;

/** How a group's known members fared, each judged by an estimator that had not seen it. */
export interface HeldOut {
  readonly right: number;
  readonly of: number;
}

export interface GroupEstimate {
  /** [nodes, groups], calibrated. A known node has 1 for its own group. */
  readonly probabilities: Float32Array;
  /** For each node, the group whose probability is highest for its size, so that a rare one is picked too. */
  readonly decisions: Int32Array;
  /** By group. */
  readonly heldOut: readonly HeldOut[];
}

/** The evidence on the `judged` nodes, from the `members` of each group. */
function evidenceOn(
  graph: LinkedFeatures,
  members: readonly number[][],
  judged: readonly number[],
): Evidence[] {
  const select = (nodes: readonly number[]) => Selection.of(nodes, graph.nodeCount);
  const values = scope(
    () => groupEvidence(graph, members.map(select), select(judged)).toArray(),
    graph.adjacency.device,
  );
  const width = members.length * SOURCE_COUNT;
  return judged.map((_, row) => values.subarray(row * width, (row + 1) * width));
}

/** Deals each group's members into folds, and judges each fold by the others. */
function crossFit(graph: LinkedFeatures, members: readonly number[][], knownGroups: Int32Array): Example[][] {
  const kept = Math.min(1, MOST_EXAMPLES / members.flat().length);
  return Array.from(
    { length: Math.min(FOLDS, Math.max(...members.map(({ length }) => length))) },
    (_, fold) => {
      const others = members.map((nodes) => nodes.filter((_, turn) => turn % FOLDS !== fold));
      const judged = members.flatMap((nodes) => {
        const own = nodes.filter((_, turn) => turn % FOLDS === fold);
        return own.slice(0, Math.ceil(kept * own.length));
      });
      return evidenceOn(graph, others, judged).map((evidence, row) => ({
        evidence,
        group: knownGroups[judged[row]],
      }));
    },
  );
}

function balancedDecision(probabilities: readonly number[], shares: readonly number[]): number {
  const lifts = probabilities.map((probability, group) => probability / shares[group]);
  return lifts.indexOf(Math.max(...lifts));
}

function heldOutOf(folds: readonly Example[][], shares: readonly number[]): HeldOut[] {
  const counts = shares.map(() => ({ right: 0, of: 0 }));
  for (const [fold, examples] of folds.entries()) {
    const blend = new Blend(folds.toSpliced(fold, 1).flat(), shares, SOURCE_COUNT);
    for (const { evidence, group } of examples) {
      counts[group].right += +(balancedDecision(blend.probabilities(evidence), shares) === group);
      counts[group].of++;
    }
  }
  return counts;
}

/** The graph's features must not hold the sensitive column: it would foretell the known groups and no others. */
export function estimateGroups(
  graph: LinkedFeatures,
  knownGroups: Int32Array,
  groupCount: number,
  seed: number,
): GroupEstimate {
  const probabilities = new Float32Array(graph.nodeCount * groupCount);
  const members = Array.from({ length: groupCount }, (): number[] => []);
  const unknown: number[] = [];
  knownGroups.forEach((group, node) => {
    (group === UNKNOWN ? unknown : members[group]).push(node);
    if (group !== UNKNOWN) probabilities[node * groupCount + group] = 1;
  });
  const random = new Draws(seed, "folds");
  for (const nodes of members) random.shuffle(nodes);
  const shares = members.map(({ length }) => length / (graph.nodeCount - unknown.length));

  const folds = crossFit(graph, members, knownGroups);
  const blend = new Blend(folds.flat(), shares, SOURCE_COUNT);
  const decisions = knownGroups.slice();
  evidenceOn(graph, members, unknown).forEach((evidence, row) => {
    const own = blend.probabilities(evidence);
    probabilities.set(own, unknown[row] * groupCount);
    decisions[unknown[row]] = balancedDecision(own, shares);
  });
  return { probabilities, decisions, heldOut: heldOutOf(folds, shares) };
}
