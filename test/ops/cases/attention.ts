import { multiply, Selection } from "../../../src/autograd/index.ts";
import { adjacencyMatrix, attend, SparseMatrix } from "../../../src/sparse/index.ts";
import { GRAPHS } from "../../support/graphs.ts";
import { leaky, range, softmaxOf, WIDTHS } from "../../support/matrices.ts";

/** `rows` lists each row's { column, weight } entries. */
function attention(rows, views, width, messages, source, target) {
  return rows.flatMap((entries, row) =>
    range(views).flatMap((view) => {
      const present = entries.filter(({ weight }) => weight > 0);
      const scoreOf = ({ column, weight }) =>
        leaky(target[row * views + view] + source[column * views + view], 0.2) + Math.log(weight);
      const out = new Array(width).fill(0);
      softmaxOf(present.map(scoreOf)).forEach((share, i) => {
        const first = (present[i].column * views + view) * width;
        for (let k = 0; k < width; k++) out[k] += share * messages[first + k];
      });
      return out;
    }),
  );
}

function attentionCase(name, matrix, rows, columnCount, shape, { scale = 1, tolerance = 2e-6 } = {}) {
  const [width, views = 1] = shape.toReversed();
  const scaled = (scores) => scores.map((score) => score * scale);
  return {
    name: `attend ${name}`,
    tolerance,
    inputs: [
      [columnCount, ...shape],
      [columnCount, ...shape.with(-1, 1)],
      [rows.length, ...shape.with(-1, 1)],
    ],
    run: (messages, source, target) =>
      attend(matrix(), messages, { source: multiply(source, scale), target: multiply(target, scale) }),
    reference: (messages, source, target) =>
      attention(rows, views, width, messages, scaled(source), scaled(target)),
  };
}

function graphCases({ name, nodeCount, lists, directed, entries }) {
  const matrix = () => adjacencyMatrix(lists, { directed });
  const rows = range(nodeCount).map((node) => [
    { column: node, weight: 1 },
    ...entries.filter(({ row }) => row === node),
  ]);
  const picked = range(nodeCount)
    .filter((node) => node % 3 === 0)
    .reverse();
  const selected = () => matrix().selectRows(Selection.of(picked, nodeCount));
  const pickedRows = picked.map((node) => rows[node]);
  return [
    ...(directed ? WIDTHS : [16]).map((width) =>
      attentionCase(`at width ${width}, ${name}`, matrix, rows, nodeCount, [width]),
    ),
    ...(directed ? [13, 24] : [5]).map((width) =>
      attentionCase(`of some rows, three views of ${width}, ${name}`, selected, pickedRows, nodeCount, [
        3,
        width,
      ]),
    ),
  ];
}

/** Row 0 has no entries, and row 1 only absent ones. The others span one to three vectors of entries. */
const MASKED = range(41).map((row) =>
  range(row).map((column) => ({ column, weight: (row * column) % 3 === 0 && row % 3 ? 0 : 1 })),
);

function maskedMatrix() {
  const entries = MASKED.flat();
  const csr = {
    columnCount: 40,
    rowStart: Int32Array.from(range(42), (row) => MASKED.slice(0, row).flat().length),
    columns: Int32Array.from(entries, ({ column }) => column),
  };
  return SparseMatrix.from(
    csr,
    entries.map(({ weight }) => weight),
  );
}

export const attentionCases = [
  ...GRAPHS.flatMap(graphCases),
  attentionCase("with absent entries and empty rows", maskedMatrix, MASKED, 40, [2, 8]),
  // A score of 256 is held to 2⁻¹⁵, and so is its exponential.
  attentionCase("with scores whose exponentials overflow", maskedMatrix, MASKED, 40, [2, 8], {
    scale: 128,
    tolerance: 4e-5,
  }),
];
