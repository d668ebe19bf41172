// Small graphs of awkward shapes, as neighbour lists.
import { Draws } from "../../src/draws.ts";
import { randomValues, range } from "./matrices.ts";

/** From [target, source] pairs. */
export function neighbourLists(nodeCount, pairs) {
  const lists = range(nodeCount).map(() => new Set<number>());
  for (const [target, source] of pairs) lists[target].add(source);
  const rowStart = new Int32Array(nodeCount + 1);
  lists.forEach((list, node) => {
    rowStart[node + 1] = rowStart[node] + list.size;
  });
  return { rowStart, neighbours: Int32Array.from(lists.flatMap((list) => [...list].sort((a, b) => a - b))) };
}

export const bothWays = (pairs) =>
  pairs.flatMap(([one, other]) => [
    [one, other],
    [other, one],
  ]);

export function randomPairs(nodeCount, count, seed) {
  const random = new Draws(seed, "pairs");
  const pairs = range(count).map(() => [random.below(nodeCount), random.below(nodeCount)]);
  return pairs.filter(([one, other]) => one !== other);
}

function describe(name, nodeCount, pairs, directed) {
  const lists = neighbourLists(nodeCount, pairs);
  const weights = directed ? Float32Array.from(randomValues(lists.neighbours.length, 1, 0.2, 2)) : undefined;
  const entries = range(nodeCount).flatMap((row) =>
    range(lists.rowStart[row + 1] - lists.rowStart[row]).map((offset) => {
      const link = lists.rowStart[row] + offset;
      return { row, column: lists.neighbours[link], weight: weights?.[link] ?? 1 };
    }),
  );
  return { name, nodeCount, directed, lists: { ...lists, weights }, entries };
}

const spokes = range(599).map((leaf) => [0, leaf + 1]);

/** The directed graph is weighted and asymmetric: a symmetric one would hide a wrong transpose. */
export const GRAPHS = [
  describe("no nodes", 0, [], false),
  describe("no edges", 5, [], false),
  describe("directed", 37, randomPairs(37, 130, 1), true),
  describe("hub-heavy", 600, bothWays([...spokes, ...randomPairs(40, 600, 2)]), false),
];

/** The product of { row, column, weight } entries with x. */
export function sparseProduct(entries, rowCount, x, width) {
  const out = new Array(rowCount * width).fill(0);
  for (const { row, column, weight } of entries) {
    for (let k = 0; k < width; k++) out[row * width + k] += weight * x[column * width + k];
  }
  return out;
}
