// A node's log-degree, and the means of some features and of that over each of three hops.
// The three ways to get them agree up to rounding, and differ in what they cost.

import { blocksOf, discard, everyRow } from "../../arrays.ts";
import {
  concatenate,
  full,
  gather,
  indices,
  log,
  lookUp,
  reshape,
  type Selection,
  scope,
  slice,
  type Tensor,
  tensor,
} from "../../autograd/index.ts";
import { degreesOf, type Links, normalise, SparseMatrix, spmm } from "../../sparse/index.ts";
import type { DeviceGraph } from "../../training/index.ts";

export const HOPS = 3;

/** Memory is taken in huge pages, so smaller blocks would waste more of it. */
const BLOCK_ROWS = 65_536;

/** [rows, HOPS × (features + 1)], by one product with the whole graph for each hop. */
export function hopMeans({ adjacency, nodeCount }: DeviceGraph, features: Tensor, rows?: Selection): Tensor {
  const average = normalise(adjacency, "mean", 0);
  // The matrix has each node on its diagonal, so this is the logarithm of 1 + its degree.
  const degrees = log(spmm(adjacency, full([nodeCount, 1], 1)));
  let reached = concatenate([features, degrees], -1);
  const parts = [gather(degrees, rows)];
  for (let hop = 1; hop < HOPS; hop++) {
    reached = spmm(average, reached);
    parts.push(gather(reached, rows));
  }
  // The degrees of the last ring would take a newcomer's score one hop further.
  const last = slice(spmm(average.selectRows(rows), reached), 1, 0, features.width);
  return concatenate([...parts, last], -1);
}

/** Where a random walk stands after one more step. */
function walked({ rowStart, neighbours, weights }: Links, shares: Float64Array, degrees: Float32Array) {
  const next = new Float64Array(shares.length);
  for (let row = 0; row < shares.length; row++) {
    if (shares[row] === 0 || degrees[row] === 0) continue;
    const each = shares[row] / degrees[row];
    for (let link = rowStart[row], end = rowStart[row + 1]; link < end; link++)
      next[neighbours[link]] += weights ? each * weights[link] : each;
  }
  return next;
}

/**
 * For one node, whose weights go outwards along the links: each link carries one number, and not every feature.
 * `sumsOf` takes weights [nodes, HOPS] to the features' weighted sums, [HOPS, features].
 */
export function hopMeansOfOne(graph: DeviceGraph, node: number, sumsOf: (weights: Tensor) => Tensor): Tensor {
  const { tableLinks, order, nodeCount } = graph;
  const degrees = degreesOf(tableLinks);
  const weights = new Float32Array(nodeCount * HOPS);
  const logDegrees = new Float64Array(HOPS);
  let shares = new Float64Array(nodeCount);
  shares[order.rows[node]] = 1;
  for (let hop = 0; hop < HOPS; hop++) {
    for (let row = 0; row < nodeCount; row++)
      if (shares[row] > 0) logDegrees[hop] += shares[row] * Math.log1p(degrees[row]);
    shares = walked(tableLinks, shares, degrees);
    for (let row = 0; row < nodeCount; row++) weights[order.positions[row] * HOPS + hop] = shares[row];
  }
  const means = concatenate([tensor(logDegrees, [HOPS, 1]), sumsOf(tensor(weights, [nodeCount, HOPS]))], -1);
  return reshape(means, [1, means.size]);
}

/** [nodes, all nodes]: the rows of the matrix that takes the mean over neighbours. */
function averaging({ rowStart, neighbours, weights }: Links, degrees: Float32Array, nodes: Int32Array) {
  const starts = new Int32Array(nodes.length + 1);
  for (let row = 0; row < nodes.length; row++)
    starts[row + 1] = starts[row] + rowStart[nodes[row] + 1] - rowStart[nodes[row]];
  const columns = new Int32Array(starts[nodes.length]);
  const values = new Float32Array(columns.length);
  for (let row = 0, entry = 0; row < nodes.length; row++) {
    const share = 1 / (degrees[nodes[row]] || 1);
    for (let link = rowStart[nodes[row]]; entry < starts[row + 1]; link++, entry++) {
      columns[entry] = neighbours[link];
      values[entry] = weights ? share * weights[link] : share;
    }
  }
  const matrix = SparseMatrix.from({ columnCount: degrees.length, rowStart: starts, columns }, values);
  discard(columns);
  discard(values);
  return matrix;
}

/**
 * For a large graph: returns a function that gives the means of a block of nodes. The matrix goes to the device a
 * block at a time, and only the second hop is kept for all nodes. The open scope owns that.
 */
export function hopMeansByBlock(graph: DeviceGraph, features: Tensor): (nodes: Int32Array) => Tensor {
  const { links, nodeCount } = graph;
  const degrees = degreesOf(links);
  const logDegrees = tensor(degrees.map(Math.log1p), [nodeCount, 1]);
  const firstHop = (average: SparseMatrix) =>
    concatenate([spmm(average, features), spmm(average, logDegrees)], -1);
  const inBlocks = (hop: (average: SparseMatrix) => Tensor) =>
    blocksOf(everyRow(nodeCount), BLOCK_ROWS).map((nodes) =>
      scope(() => hop(averaging(links, degrees, nodes))),
    );
  // Whatever `make` reads is freed before its blocks are joined.
  const joinedBlocks = (make: () => Tensor[]) => scope(() => concatenate(scope(make), 0));
  const secondHop = (from: number, to: number) =>
    joinedBlocks(() => {
      const first = joinedBlocks(() => inBlocks((average) => slice(firstHop(average), 1, from, to)));
      return inBlocks((average) => spmm(average, first));
    });
  // Half of the columns at a time, since each matrix is held twice while its blocks are joined.
  const middle = (features.width + 1) >> 1;
  const halves = [secondHop(0, middle), secondHop(middle, features.width + 1)];
  graph.device.trim();
  return (nodes) => {
    const [average, picked] = [averaging(links, degrees, nodes), indices(nodes)];
    const second = halves.map((half) => lookUp(half, picked));
    const reached = halves.map((half) => spmm(average, half));
    const third = slice(concatenate(reached, -1), 1, 0, features.width);
    return concatenate([lookUp(logDegrees, picked), firstHop(average), ...second, third], -1);
  };
}
