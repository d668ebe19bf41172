import * as ops from "../../../src/autograd/index.ts";
import { range, softmaxOf, toRows, total, WIDTHS } from "../../support/matrices.ts";

function sumCase([outer, length, inner]) {
  const sums = (x) =>
    range(outer * inner).map((i) =>
      total(range(length).map((k) => x[(Math.floor(i / inner) * length + k) * inner + (i % inner)])),
    );
  return {
    name: `sum of ${[outer, length, inner]}`,
    inputs: [[outer, length, inner]],
    run: (x) => ops.sum(x, 1),
    reference: sums,
  };
}

/** Columns of 3, 1, 4 and 2 table rows. Some cells lie outside their column, and read nothing. */
function interpolateCase(width, repeats = 1) {
  const starts = [0, 3, 4, 8, 10];
  const cells = range(repeats).flatMap(() => [
    0,
    0,
    2.5,
    1,
    1.25,
    0,
    3,
    0,
    2,
    1,
    0.75,
    1,
    -1,
    Number.NaN,
    3.5,
    1,
    1.25,
    0,
    2.5,
    0,
  ]);
  const shareOf = (row, column, cell) =>
    cell >= 0 && cell <= starts[column + 1] - starts[column] - 1
      ? Math.max(0, 1 - Math.abs(starts[column] + cell - row))
      : 0;
  return {
    name: "interpolate",
    inputs: [[10, width]],
    run: (table) => ops.interpolate(table, ops.tensor(cells, [5 * repeats, 4]), ops.indices(starts)),
    reference: (table) =>
      toRows(cells, 4).flatMap((own) =>
        range(width).map((k) =>
          total(
            range(10).flatMap((row) =>
              own.map((cell, column) => shareOf(row, column, cell) * table[row * width + k]),
            ),
          ),
        ),
      ),
  };
}

function sortCase([outer, length, inner]) {
  const sortColumns = (rows) => {
    const columns = range(inner).map((column) => rows.map((row) => row[column]).sort((a, b) => a - b));
    return range(length).flatMap((row) => columns.map((column) => column[row]));
  };
  return {
    name: `sort of ${[outer, length, inner]}`,
    inputs: [[outer, length, inner]],
    run: (x) => ops.sort(x, 1),
    reference: (x) => toRows(x, length * inner).flatMap((plane) => sortColumns(toRows(plane, inner))),
  };
}

function casesAt(width) {
  const targets = range(19).map((row) => (row * 7) % width);
  const picked = [4, 0, 6, 2];
  const repeated = [4, 4, 0, 6, 4, 2, 0, 4, 4];
  const shuffle = [3, 0, 2, 4, 1];
  return [
    interpolateCase(width),
    {
      name: "blend",
      inputs: [[3, width], [width]],
      run: (a, b) => ops.blend(a, b, 0.3),
      reference: (a, b) => a.map((value, i) => 0.7 * value + 0.3 * b[i % width]),
    },
    sumCase([1, 70, width]),
    sumCase([5, width, 1]),
    sumCase([3, 2, width]),
    { name: "mean", inputs: [[9, width]], run: (x) => ops.mean(x), reference: (x) => [total(x) / x.length] },
    {
      name: "softmax",
      inputs: [[7, width]],
      domain: [85, 95],
      run: ops.softmax,
      reference: (x) => toRows(x, width).flatMap(softmaxOf),
    },
    {
      name: "crossEntropy",
      inputs: [[19, width]],
      domain: [-9, 9],
      run: (x) => ops.crossEntropy(x, ops.indices(targets)),
      reference: (x) => toRows(x, width).map((row, i) => -Math.log(softmaxOf(row)[targets[i]])),
    },
    {
      name: "gather",
      inputs: [[7, width]],
      run: (x) => ops.gather(x, ops.Selection.of(picked, 7)),
      reference: (x) => picked.flatMap((row) => toRows(x, width)[row]),
    },
    {
      name: "gather with repeats",
      inputs: [[7, width]],
      run: (x) => ops.gather(x, repeated),
      reference: (x) => repeated.flatMap((row) => toRows(x, width)[row]),
    },
    sortCase([1, 11, width]),
    sortCase([3, width, 1]),
    {
      name: "scatter",
      inputs: [[4, width]],
      run: (x) => ops.scatter(x, ops.Selection.of(picked, 7)),
      reference: (x) =>
        range(7).flatMap((row) => toRows(x, width)[picked.indexOf(row)] ?? new Array(width).fill(0)),
    },
    {
      name: "besideShuffled",
      inputs: [[5, width]],
      run: (x) => ops.besideShuffled(x, ops.Selection.of(shuffle, 5)),
      reference: (x) => toRows(x, width).flatMap((row, i, rows) => [...row, ...rows[shuffle[i]]]),
    },
    {
      name: "concatenate",
      inputs: [
        [4, width],
        [4, 3],
      ],
      run: (a, b) => ops.concatenate([a, b], -1),
      reference: (a, b) => toRows(a, width).flatMap((row, i) => [...row, ...toRows(b, 3)[i]]),
    },
    {
      name: "slice",
      inputs: [[6, width]],
      run: (x) => ops.slice(x, 0, 2, 5),
      reference: (x) => x.slice(2 * width, 5 * width),
    },
    {
      name: "stack, then unstack",
      inputs: [
        [4, width],
        [4, width],
      ],
      run: (a, b) => ops.subtract(...ops.unstack(ops.stack([a, b], 1), 1)),
      reference: (a, b) => a.map((value, i) => value - b[i]),
    },
  ].map((opCase) => ({ ...opCase, name: `${opCase.name} at width ${width}` }));
}

export const rowCases = [
  ...WIDTHS.flatMap(casesAt),
  { ...interpolateCase(5, 211), name: "interpolate, over several blocks" },
  ...[
    [1, 5000, 3],
    [2, 20_000, 1],
    [2, 0, 3],
  ].map(sumCase),
  {
    name: "sort, with ties and values that are not finite",
    inputs: [],
    constant: true,
    run: () => {
      const x = ops.tensor([1, Number.NaN, 0, -Infinity, 1, -0, Infinity]);
      const places = () => ops.sum(ops.multiply(ops.sort(x), ops.tensor(range(7))));
      return ops.differentiate([x], places).gradients[0];
    },
    reference: () => [3, 6, 1, 0, 4, 2, 5],
  },
  {
    name: "detach",
    inputs: [[3, 4]],
    constant: true,
    run: (x) => ops.differentiate([x], () => ops.sum(ops.multiply(x, ops.detach(x)))).gradients[0],
    reference: (x) => x,
  },
];
