import { indices, Selection } from "../../../src/autograd/index.ts";
import {
  adjacencyMatrix,
  edgeDot,
  maskEdges,
  normalise,
  SparseMatrix,
  spmm,
} from "../../../src/sparse/index.ts";
import { GRAPHS, sparseProduct } from "../../support/graphs.ts";
import { dot, finish, range, toRows, WIDTHS } from "../../support/matrices.ts";
import { randomBits, unitInterval } from "./random.ts";

/** In the order of an adjacency matrix's entries: each row starts with its diagonal. */
function withLoops(entries, nodeCount, weight = 1) {
  const loops = range(nodeCount).map((node) => ({ row: node, column: node, weight }));
  return [...loops, ...entries].sort((a, b) => a.row - b.row);
}

function normalised(entries, nodeCount, kind, selfWeight) {
  const looped = withLoops(entries, nodeCount, selfWeight);
  const degrees = sparseProduct(looped, nodeCount, new Array(nodeCount).fill(1), 1);
  return looped.map(({ row, column, weight }) => {
    const divisor = { none: 1, symmetric: Math.sqrt(degrees[row] * degrees[column]), mean: degrees[row] }[
      kind
    ];
    return { row, column, weight: divisor > 0 ? weight / divisor : 0 };
  });
}

function productCases({ nodeCount, lists, directed, entries }, width) {
  const matrix = () => adjacencyMatrix(lists, { directed });
  const looped = withLoops(entries, nodeCount);
  const picked = range(nodeCount)
    .filter((node) => node % 3 === 0)
    .reverse();
  return [
    {
      name: "spmm with bias and activation",
      inputs: [[nodeCount, width], [width]],
      run: (x, bias) => spmm(matrix(), x, { bias, slope: 0.01 }),
      reference: (x, bias) => finish(sparseProduct(looped, nodeCount, x, width), bias, 0.01),
    },
    {
      name: "edgeDot",
      inputs: [
        [nodeCount, width],
        [nodeCount, width],
      ],
      run: (left, right) => edgeDot(matrix().pattern, left, right),
      reference(left, right) {
        const [lefts, rights] = [toRows(left, width), toRows(right, width)];
        return looped.map(({ row, column }) => dot(lefts[row], rights[column]));
      },
    },
    width < 100 && {
      name: "spmm of some rows, with two views",
      inputs: [[nodeCount, 2, width], [width]],
      run: (x, bias) => spmm(matrix().selectRows(Selection.of(picked, nodeCount)), x, { bias }),
      reference(x, bias) {
        const rows = toRows(finish(sparseProduct(looped, nodeCount, x, 2 * width), bias, 1), 2 * width);
        return picked.flatMap((row) => rows[row]);
      },
    },
  ]
    .filter(Boolean)
    .map((opCase) => ({ ...opCase, name: `${opCase.name} at width ${width}` }));
}

function edgeCases({ nodeCount, lists, directed, entries }) {
  const matrix = () => adjacencyMatrix(lists, { directed });
  const nodeKeys = range(nodeCount).map((node) => Math.imul(node + 1, 0x9e3779b1));
  const groups = range(nodeCount).map((node) => node % 3);
  const isKept = ({ row, column }, keepAcross) => {
    const [low, high] = [nodeKeys[row] >>> 0, nodeKeys[column] >>> 0].sort((a, b) => a - b).map(BigInt);
    return (
      unitInterval(randomBits(11, (low << 32n) | high)) < (groups[row] === groups[column] ? 0.25 : keepAcross)
    );
  };
  const productCase = (name, make, expected) => ({
    name,
    inputs: [[nodeCount, 3]],
    run: (x) => spmm(make(), x),
    reference: (x) => sparseProduct(expected, nodeCount, x, 3),
  });
  const mask = (more) => maskEdges(matrix(), { key: 11, nodeKeys: indices(nodeKeys), keep: 0.25, ...more });
  return [
    ...[
      ["none", 1.5],
      ["symmetric", 1],
      ["mean", 0],
    ].map(([kind, selfWeight]) =>
      productCase(
        `normalise: ${kind}`,
        () => normalise(matrix(), kind, selfWeight),
        normalised(entries, nodeCount, kind, selfWeight),
      ),
    ),
    productCase(
      "maskEdges",
      () => mask({}),
      withLoops(
        entries.filter((entry) => isKept(entry, 0.25)),
        nodeCount,
      ),
    ),
    productCase(
      "maskEdges by group, pruned and renormalised",
      () => normalise(mask({ groups: indices(groups), keepAcross: 0.75 }).pruned(), "symmetric"),
      normalised(
        entries.filter((entry) => isKept(entry, 0.75)),
        nodeCount,
        "symmetric",
        1,
      ),
    ),
  ];
}

/** A table of features, tall enough for its gradient to be taken in bands. */
function tallCase() {
  const [rowCount, columnCount] = [16_500, 7];
  const entries = range(rowCount).map((row) => ({
    row,
    column: (row * row + (row >> 9)) % columnCount,
    weight: 1 + (row % 3),
  }));
  const csr = {
    columnCount,
    rowStart: Int32Array.from(range(rowCount + 1)),
    columns: Int32Array.from(entries, ({ column }) => column),
  };
  return {
    name: "spmm with a tall, narrow matrix",
    inputs: [[columnCount, 2, 2]],
    run: (x) =>
      spmm(
        SparseMatrix.from(
          csr,
          entries.map(({ weight }) => weight),
        ),
        x,
      ),
    reference: (x) => sparseProduct(entries, rowCount, x, 4),
  };
}

const graphCases = GRAPHS.flatMap((graph) =>
  [...WIDTHS.flatMap((width) => productCases(graph, width)), ...edgeCases(graph)].map((opCase) => ({
    ...opCase,
    name: `${opCase.name}, ${graph.name}`,
  })),
);

export const sparseCases = [...graphCases, tallCase()];
