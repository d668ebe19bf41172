import * as ops from "../../../src/autograd/index.ts";
import { dot, leaky, range, sizeOf, toRows, WIDTHS } from "../../support/matrices.ts";

const POSITIVE = [0.01, 30];
const WIDE = [-12, 12];
const sigmoid = (x) => 1 / (1 + Math.exp(-x));

const UNARY = [
  ["negate", ops.negate, (x) => -x],
  ["add a number", (x) => ops.add(x, 1.5), (x) => x + 1.5],
  ["multiply by a number", (x) => ops.multiply(x, -2.5), (x) => x * -2.5],
  ["square", ops.square, (x) => x * x],
  ["abs", ops.abs, Math.abs],
  ["sqrt", ops.sqrt, Math.sqrt, POSITIVE],
  ["exp", ops.exp, Math.exp, [-4, 2]],
  ["log", ops.log, Math.log, POSITIVE],
  ["sigmoid", ops.sigmoid, sigmoid, WIDE],
  ["tanh", ops.tanh, Math.tanh, [-4, 4]],
  ["elu", ops.elu, (x) => (x > 0 ? x : Math.expm1(x))],
  ["relu", ops.relu, (x) => Math.max(x, 0)],
  ["leakyRelu", (x) => ops.leakyRelu(x, 0.2), (x) => leaky(x, 0.2)],
  [
    "binaryCrossEntropy",
    (x) => ops.binaryCrossEntropy(x, ops.full([], 0.25)),
    (x) => -0.25 * Math.log(sigmoid(x)) - 0.75 * Math.log(sigmoid(-x)),
    WIDE,
  ],
];

const BINARY = [
  ["add", ops.add, (a, b) => a + b],
  ["subtract", ops.subtract, (a, b) => a - b],
  ["multiply", ops.multiply, (a, b) => a * b],
  ["divide", ops.divide, (a, b) => a / b, [0.5, 3]],
  ["maximum", ops.maximum, Math.max],
  ["minimum", ops.minimum, Math.min],
  ["greater", ops.greater, (a, b) => Number(a > b)],
  ["addLeaky", (a, b) => ops.addLeaky(a, b, 0.01), (a, b) => leaky(a + b, 0.01)],
];

/** The position in an operand of position `flat` in a result of shape [3, 2, width]. */
function broadcastPosition(flat, shape, width) {
  const place = [Math.floor(flat / (2 * width)), Math.floor(flat / width) % 2, flat % width].slice(
    3 - shape.length,
  );
  return shape.reduce((position, length, axis) => position * length + (length === 1 ? 0 : place[axis]), 0);
}

function binaryCases(width) {
  const whole = [3, 2, width];
  const pairs = [
    [whole, whole],
    [whole, [width]],
    [[3, 2, 1], whole],
    [whole, [3, 1, width]],
    [[], whole],
  ];
  return BINARY.flatMap(([name, run, formula, domain]) =>
    pairs.map((inputs) => ({
      name: `${name} ${JSON.stringify(inputs)}`,
      inputs,
      domain,
      run,
      reference: (a, b) =>
        range(sizeOf(whole)).map((i) =>
          formula(a[broadcastPosition(i, inputs[0], width)], b[broadcastPosition(i, inputs[1], width)]),
        ),
    })),
  );
}

export const elementwiseCases = [
  ...WIDTHS.flatMap((width) => [
    ...UNARY.map(([name, run, formula, domain]) => ({
      name: `${name} at width ${width}`,
      inputs: [[5, width]],
      domain,
      run,
      reference: (x) => x.map((value) => formula(value)),
    })),
    ...binaryCases(width),
    {
      name: `unitLength at width ${width}`,
      inputs: [[5, width]],
      domain: [0.2, 2],
      run: ops.unitLength,
      reference: (x) =>
        toRows(x, width).flatMap((row) => row.map((value) => value / Math.sqrt(dot(row, row)))),
    },
  ]),
  {
    name: "add, over several tasks",
    inputs: [[1500, 24], [24]],
    run: ops.add,
    reference: (a, b) => a.map((value, i) => value + b[i % 24]),
  },
  {
    name: "sigmoid, over several tasks",
    inputs: [[40_001]],
    run: ops.sigmoid,
    reference: (x) => x.map(sigmoid),
  },
  {
    name: "sigmoid, far out",
    inputs: [[64]],
    domain: [-300, 300],
    run: ops.sigmoid,
    reference: (x) => x.map(sigmoid),
  },
];
