import * as ops from "../../../src/autograd/index.ts";
import { finish, product, range, WIDTHS } from "../../support/matrices.ts";

const FLAGS = [false, true].flatMap((transposeA) =>
  [false, true].map((transposeB) => ({ transposeA, transposeB })),
);

function matmulCase([m, n, k], flags = {}) {
  return {
    name: `matmul ${m} × ${k} × ${n} ${JSON.stringify(flags)}`,
    inputs: [flags.transposeA ? [k, m] : [m, k], flags.transposeB ? [n, k] : [k, n]],
    run: (a, b) => ops.matmul(a, b, flags),
    reference: (a, b) => product(a, b, [m, n, k], flags),
  };
}

function linearCase([rows, n, k]) {
  return {
    name: `matmul with bias and activation, two views of ${rows} × ${k} × ${n}`,
    inputs: [[rows, 2, k], [k, n], [n]],
    run: (a, b, bias) => ops.matmul(a, b, { bias, slope: 0.01 }),
    reference: (a, b, bias) => finish(product(a, b, [2 * rows, n, k]), bias, 0.01),
  };
}

/** Gauss-Jordan elimination, which shares nothing with a Cholesky solve. */
function solve(matrix, order, sides, width) {
  const rows = range(order).map((i) => [
    ...matrix.slice(i * order, (i + 1) * order),
    ...sides.slice(i * width, (i + 1) * width),
  ]);
  let logDeterminant = 0;
  for (const i of range(order)) {
    const pivot = rows[i][i];
    logDeterminant += Math.log(pivot);
    rows[i] = rows[i].map((value) => value / pivot);
    for (const other of range(order)) {
      if (other !== i) rows[other] = rows[other].map((value, j) => value - rows[other][i] * rows[i][j]);
    }
  }
  return { solution: rows.flatMap((row) => row.slice(order)), logDeterminant };
}

function ridgeCase(order, part) {
  const [samples, width, gamma] = [11, 5, 0.7];
  return {
    name: `ridgeSolve's ${part} at order ${order}`,
    inputs: [
      [samples, order],
      [samples, order],
      [2, order, width],
    ],
    constant: true,
    tolerance: 1e-5,
    run(one, other, sides) {
      const grams = ops.stack(
        [one, other].map((x) => ops.matmul(x, x, { transposeA: true })),
        0,
      );
      return ops.ridgeSolve(grams, sides, gamma)[part];
    },
    reference: (one, other, sides) =>
      [one, other].flatMap((x, b) => {
        const gram = product(x, x, [order, order, samples], { transposeA: true });
        const matrix = gram.map((value, i) => gamma * value + Number(i % (order + 1) === 0));
        const solved = solve(matrix, order, sides.slice(b * order * width), width);
        return part === "solutions" ? solved.solution : solved.logDeterminant;
      }),
  };
}

function adamCase(width) {
  const [learningRate, weightDecay, steps] = [0.05, 0.1, 4];
  return {
    name: `Adam at width ${width}`,
    inputs: [[3, width]],
    constant: true,
    tolerance: 1e-5,
    run(start) {
      const weights = new ops.Variable(start);
      const adam = new ops.Adam([weights], { learningRate, weightDecay });
      for (const _ of range(steps)) adam.minimise(() => ops.sum(ops.exp(weights)));
      return weights;
    },
    reference: (start) =>
      start.map((initial) => {
        let [weight, mean, square] = [initial, 0, 0];
        for (let step = 1; step <= steps; step++) {
          const gradient = Math.exp(weight) + weightDecay * weight;
          mean = 0.9 * mean + 0.1 * gradient;
          square = 0.999 * square + 0.001 * gradient ** 2;
          weight -=
            (learningRate * mean) / (1 - 0.9 ** step) / (Math.sqrt(square / (1 - 0.999 ** step)) + 1e-8);
        }
        return weight;
      }),
  };
}

export const denseCases = [
  ...WIDTHS.flatMap((width) => [
    ...FLAGS.map((flags) => matmulCase([11, width, 19], flags)),
    matmulCase([101, 7, width]),
    linearCase([53, width, 5]),
    ridgeCase(width, "solutions"),
    ridgeCase(width, "logDeterminants"),
    adamCase(width),
  ]),
  matmulCase([13, 24, 2500], { transposeA: true }),
  // A wide A beside a narrow B, whole and in pieces.
  matmulCase([131, 5, 70], { transposeA: true }),
  matmulCase([131, 10, 1100], { transposeA: true }),
  matmulCase([2500, 3, 13]),
  linearCase([5, 70, 1100]),
  // Tall, deep, and half a vector wide or one and a half, on each instruction set.
  ...[2, 6, 8, 11, 19, 24].flatMap((n) => [
    linearCase([50, n, 64]),
    matmulCase([99, n, 77], { transposeB: true }),
  ]),
  matmulCase([0, 4, 3]),
  matmulCase([3, 4, 0]),
];
