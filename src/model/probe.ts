// Small made-up graphs, on which a network shows how it scores and how far it looks.

import { pickRows } from "../arrays.ts";
import { Selection, scope } from "../autograd/index.ts";
import { type ColumnEncoding, PER_CELL } from "../data/index.ts";
import { Draws } from "../draws.ts";
import { InputError } from "../errors.ts";
import { EdgeList } from "../io/index.ts";
import { type Blueprint, DeviceGraph, type Scorer } from "../training/index.ts";

const RUNG = 4;
const PROBE_SEEDS = [1, 2, 3];
const TOLERANCE = 1e-4;

const NUMBER = { kind: "number", name: "", scale: { log: false, centre: 0, factor: 1, missing: 0 } } as const;

/** Format 1 saved its probes with every feature drawn as a number, an indicator too. It had no counts. */
function madeUpRows({ encoding: own, featureCount }: Blueprint, nodeCount: number, draws: Draws) {
  const isCounted = own.columns.every((column) => (column.kind === "number" ? column.bins : column.counts));
  const encoding = isCounted
    ? own
    : { ...own, columns: new Array<ColumnEncoding>(featureCount).fill(NUMBER) };
  const cells = Array.from({ length: nodeCount }, () =>
    encoding.columns.flatMap((column) => {
      const draw = draws.uniform();
      if (column.kind === "number") return [2 * draw - 1, draw * ((column.bins?.knots.length ?? 1) - 1)];
      return new Array<number>(PER_CELL).fill(Math.floor(draw * column.indicators.length));
    }),
  );
  return { encoding, cells: Float32Array.from(cells.flat()) };
}

/** Rungs of nodes, each fully linked to the next, and the first rung. A longer ladder extends a shorter one. */
function ladder(blueprint: Blueprint, hops: number, seed: number) {
  const nodeCount = RUNG * (hops + 1);
  const edges = new EdgeList();
  for (let node = RUNG; node < nodeCount; node++) {
    const ownRung = node - (node % RUNG);
    for (let other = ownRung - RUNG; other < ownRung; other++) edges.add(node, other);
  }
  const graph = new DeviceGraph({
    ids: Array.from({ length: nodeCount }, (_, node) => `${seed}.${node}`),
    links: edges.finish(nodeCount).links,
    ...madeUpRows(blueprint, nodeCount, new Draws(seed, "probe")),
    groups: new Int32Array(nodeCount).map((_, node) => node % Math.max(blueprint.groupCount, 1)),
  });
  const first = pickRows(
    graph.order.positions,
    Int32Array.from({ length: RUNG }, (_, node) => node),
  );
  return [graph, Selection.of(first, nodeCount)] as const;
}

function agree(one: ArrayLike<number>, other: ArrayLike<number>, tolerance: number): boolean {
  const isClose = (value: number, i: number) =>
    Math.abs(value - other[i]) <= tolerance * Math.max(1, Math.abs(value));
  return one.length === other.length && Array.from(one).every(isClose);
}

/** Saved with a model, so that a version of the code that would score it differently can tell. */
export function probeScores(scorer: Scorer, blueprint: Blueprint): number[][] {
  return PROBE_SEEDS.map((seed) =>
    scope(() => [...scorer.probabilities(...ladder(blueprint, 2, seed))], scorer.device),
  );
}

/** One probe may differ: on another processor, rounding can tip a node's estimated group. */
export function probesAgree(now: readonly number[][], saved: readonly number[][]): boolean {
  return now.filter((scores, probe) => !agree(scores, saved[probe] ?? [], TOLERANCE)).length <= 1;
}

/**
 * How many hops from a node its score can look. It is at least one
 * past the layers, because normalisation and the mask read the links and the groups of the last ring.
 */
export function measureReach(scorer: Scorer, blueprint: Blueprint): number {
  if (!scorer.readsLinks) return 0;
  const logitsAt = (hops: number) =>
    scope(() => scorer.network.logits(...ladder(blueprint, hops, 0)).toArray(), scorer.device);
  const { depth } = blueprint.settings;
  const farthest = 2 * depth + 6;
  const whole = logitsAt(farthest);
  for (let hops = Math.max(depth + 1, scorer.network.hops ?? 0); hops < farthest; hops++)
    if (agree(logitsAt(hops), whole, 1e-6)) return hops;
  throw new InputError(
    `The scores of ${blueprint.method.name} depend on more than a node's neighbourhood, so it cannot use a context. Score the whole graph.`,
  );
}
