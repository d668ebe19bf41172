// A graph as a sparse matrix: entry (i, j) weighs the message from j to i. Every row has a diagonal
// entry, so that a layer can give the node itself a weight without changing the pattern.
import { discardIfLarge } from "../arrays.ts";
import { type Indices, noGradient, record, scope, Tensor } from "../autograd/index.ts";
import { SparseMatrix } from "./matrix.ts";

/** Each node's neighbours, in rising order and without repeats. An undirected link stands in both its rows. */
export interface Links {
  readonly rowStart: Int32Array;
  readonly neighbours: Int32Array;
  /** Absent when every link weighs 1. */
  readonly weights?: Float32Array;
}

/** The total weight of each node's links. */
export function degreesOf({ rowStart, weights }: Links): Float32Array {
  const degrees = new Float32Array(rowStart.length - 1);
  for (let node = 0; node < degrees.length; node++) {
    if (!weights) degrees[node] = rowStart[node + 1] - rowStart[node];
    else for (let link = rowStart[node]; link < rowStart[node + 1]; link++) degrees[node] += weights[link];
  }
  return degrees;
}

/** Self-loops in the input are ignored. Unless `directed`, every link must stand in both its rows. */
export function adjacencyMatrix(
  { rowStart, neighbours, weights }: Links,
  { directed = false } = {},
): SparseMatrix {
  if (weights?.some((weight) => !(weight >= 0 && weight < Infinity))) {
    throw new RangeError("Edge weights must be finite and not negative.");
  }
  const nodeCount = rowStart.length - 1;
  const starts = new Int32Array(nodeCount + 1);
  const columns = new Int32Array(neighbours.length + nodeCount);
  const values = weights && new Float32Array(columns.length).fill(1);
  let count = 0;
  for (let node = 0; node < nodeCount; node++) {
    columns[count++] = node;
    for (let link = rowStart[node]; link < rowStart[node + 1]; link++) {
      const neighbour = neighbours[link];
      if (neighbour === node) continue;
      if (neighbour < 0 || neighbour >= nodeCount) throw new RangeError(`There is no node ${neighbour}.`);
      if (values) values[count] = weights[link];
      columns[count++] = neighbour;
    }
    starts[node + 1] = count;
  }
  const csr = { columnCount: nodeCount, rowStart: starts, columns: columns.subarray(0, count) };
  const matrix = SparseMatrix.from(csr, values?.subarray(0, count), !directed);
  discardIfLarge(columns);
  return matrix;
}

const NORMALISATIONS = ["none", "symmetric", "mean"] as const;

/** A normalised adjacency matrix: `selfWeight` on the diagonal, and entry (i, j) divided by 1, by √(dᵢdⱼ) or by dᵢ. */
export function normalise(
  adjacency: SparseMatrix,
  normalisation: (typeof NORMALISATIONS)[number],
  selfWeight = 1,
): SparseMatrix {
  return adjacency.memo([normalisation, selfWeight], () => {
    const { pattern, device } = adjacency;
    const values = adjacency.valuesForNow();
    const degrees = Tensor.empty([pattern.rowCount], device).on(device);
    device.run("Degrees", ...pattern.arguments, selfWeight, values.on(device), degrees);
    const out = Tensor.empty([pattern.entryCount], device);
    const kind = NORMALISATIONS.indexOf(normalisation);
    device.run(
      "NormaliseEdges",
      ...pattern.arguments,
      kind,
      selfWeight,
      values.on(device),
      degrees,
      out.on(device),
    );
    record(out, noGradient("normalise", values));
    return new SparseMatrix(pattern, out, adjacency.symmetric && normalisation !== "mean");
  });
}

/** How `maskEdges` draws the edges to keep. */
export interface EdgeMask {
  key: number;
  /** A number for each node. An edge's draw depends on `key` and its two ends' numbers alone. */
  nodeKeys: Indices;
  /** The probability that an edge is kept; with `groups`, one that lies within a group. */
  keep: number;
  groups?: Indices;
  keepAcross?: number;
}

/** Gives dropped edges the weight 0. An undirected edge is kept or dropped as one, and the diagonal stays. */
export function maskEdges(adjacency: SparseMatrix, mask: EdgeMask): SparseMatrix {
  const { key, nodeKeys, keep, groups, keepAcross = keep } = mask;
  const { pattern, device } = adjacency;
  return scope(() => {
    const values = adjacency.valuesForNow();
    const out = Tensor.empty([pattern.entryCount], device);
    const buffers = [
      nodeKeys.on(device),
      groups?.on(device) ?? 0,
      values.on(device),
      out.on(device),
    ] as const;
    device.run("MaskEdges", ...pattern.arguments, key, keep, keepAcross, ...buffers);
    return new SparseMatrix(pattern, record(out, noGradient("maskEdges", values)), adjacency.symmetric);
  }, device);
}
