// Theorem 2's bound on the generalised parity gap, and its parts. Equation numbers are the paper's.
//
// These are diagnostics and no guarantee: the theorem is about one layer, and its proof fails under ReLU.
import { matmul, Selection, scope, squaredNorm, sum, type Tensor, tensor } from "../autograd/index.ts";
import { fairnessHomophily, pairsOf } from "../metrics/index.ts";
import type { Signal } from "../nn/index.ts";
import type { SparseMatrix } from "../sparse/index.ts";
import type { Diagnostics } from "../training/index.ts";

/** Nodes are read in blocks, so that no temporary is as large as the table. */
const LEAST_BLOCK_ROWS = 4096;
const MOST_BLOCKS = 16;
const POWER_STEPS = 50;

/** With more than two groups, each figure is the largest over the pairs. */
export interface Discrepancy {
  /** Eq. 4. Null where no node has a neighbour whose group is known. */
  readonly fairnessHomophily: number | null;
  /** Eq. 23: the distance between the groups' mean features. */
  readonly featureGap: number;
  /** Eq. 21: the farthest that a node lies from the other group's mean. */
  readonly delta: number;
  /** Eq. 20, with the absolute value that its first factor needs. */
  readonly bound: number;
}

/** The largest singular value, by power iteration on WᵀW. */
export function spectralNorm(weight: Tensor): number {
  const order = weight.width;
  const gram = scope(() => matmul(weight, weight, { transposeA: true }).toArray());
  // A constant start would miss the top vector of a two-class head, whose columns are near opposites.
  let vector = Array.from({ length: order }, (_, i) => Math.sin(i + 1) / (i + 1));
  let length = 0;
  for (let step = 0; step < POWER_STEPS; step++) {
    const previous = vector;
    const product = previous.map((_, i) =>
      previous.reduce((total, x, j) => total + gram[i * order + j] * x, 0),
    );
    length = Math.hypot(...product);
    vector = product.map((x) => x / (length || 1));
  }
  return Math.sqrt(length);
}

/** A group's mean features. On the way, it writes each member's ‖x‖² into `squares`. */
function centreOf(features: Signal, members: Int32Array, squares: Float32Array): number[] {
  const centre = new Array<number>(features.width).fill(0);
  const blockRows = Math.max(LEAST_BLOCK_ROWS, Math.ceil(members.length / MOST_BLOCKS));
  for (let first = 0; first < members.length; first += blockRows) {
    const nodes = members.subarray(first, first + blockRows);
    scope(() => {
      const x = features.at(Selection.of(nodes, squares.length)).dense();
      for (const [column, total] of sum(x, 0).toArray().entries()) centre[column] += total / members.length;
      for (const [place, square] of squaredNorm(x).toArray().entries()) squares[nodes[place]] = square;
    });
  }
  return centre;
}

/** The largest ‖x − c‖ among some nodes, as ‖x‖² − 2x·c + ‖c‖², so that the table is not read again. */
function reachFrom(centre: number[], features: Signal, squares: Float32Array) {
  const products = scope(() => features.project(tensor(centre, [centre.length, 1])).toArray());
  const own = centre.reduce((total, x) => total + x * x, 0);
  return (nodes: Int32Array) =>
    Math.sqrt(nodes.reduce((most, node) => Math.max(most, squares[node] - 2 * products[node] + own), 0));
}

/** `gain` is ‖W_Ξ‖‖W_Ψ‖. It is undefined unless two groups have members. */
export function discrepancyOf(
  features: Signal,
  adjacency: SparseMatrix,
  groups: Int32Array,
  gain: number,
): Discrepancy | undefined {
  const { rowStart, columns } = adjacency.pattern.toCsr();
  const homophily = fairnessHomophily({ rowStart, neighbours: columns }, groups);
  const nodes = groups.map((_, node) => node);
  const squares = new Float32Array(groups.length);
  const sides = [...new Set(groups)]
    .filter((group) => group >= 0)
    .map((group) => {
      const members = nodes.filter((node) => groups[node] === group);
      const centre = centreOf(features, members, squares);
      return {
        members,
        centre,
        alike: homophily.byGroup[group] ?? 1,
        reach: reachFrom(centre, features, squares),
      };
    });

  const pairs = pairsOf(sides).map(([one, other]) => {
    const featureGap = Math.hypot(...one.centre.map((x, column) => x - other.centre[column]));
    const delta = Math.max(one.reach(other.members), other.reach(one.members));
    const mixing = Math.abs(one.alike + other.alike - 1);
    return {
      featureGap,
      delta,
      bound: gain * (mixing * featureGap + 2 * Math.sqrt(groups.length) * delta),
    };
  });
  if (pairs.length === 0) return undefined;
  const largest = (name: keyof (typeof pairs)[number]) => Math.max(...pairs.map((pair) => pair[name]));
  return {
    fairnessHomophily: homophily.overall,
    featureGap: largest("featureGap"),
    delta: largest("delta"),
    bound: largest("bound"),
  };
}

export function beforeAndAfter(before: Discrepancy, after: Discrepancy): Diagnostics {
  const figures = (Object.keys(before) as (keyof Discrepancy)[]).flatMap((name) => [
    [`${name}BeforePrompting`, before[name]],
    [`${name}AfterPrompting`, after[name]],
  ]);
  return Object.fromEntries(figures);
}
