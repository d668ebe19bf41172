// The problems in plain JavaScript, with no library at all.
import { compete, readContest } from "../contest.ts";
import type { Inputs, Library } from "../problem.ts";
import { adam, crossProduct, product, softmax, spmm } from "./loops.ts";
import { fprompt, infomax } from "./steps.ts";

/** By Cholesky factorisation. Overwrites `m` with its factor and `z` with the solution, and returns log det M. */
function solve(m: Float64Array, z: Float64Array, order: number): number {
  const width = z.length / order;
  const eliminate = (row: number, other: number, factor: number) => {
    for (let j = 0; j < width; j++) z[row * width + j] -= factor * z[other * width + j];
  };
  const divide = (row: number) => {
    for (let j = 0; j < width; j++) z[row * width + j] /= m[row * order + row];
  };
  let logDeterminant = 0;
  for (let i = 0; i < order; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = m[i * order + j];
      for (let k = 0; k < j; k++) rest -= m[i * order + k] * m[j * order + k];
      m[i * order + j] = j < i ? rest / m[j * order + j] : Math.sqrt(rest);
      if (j < i) eliminate(i, j, m[i * order + j]);
    }
    divide(i);
    logDeterminant += 2 * Math.log(m[i * order + i]);
  }
  for (let i = order - 1; i >= 0; i--) {
    for (let k = i + 1; k < order; k++) eliminate(i, k, m[k * order + i]);
    divide(i);
  }
  return logDeterminant;
}

function ridge({ grams, rightSides, gamma }: Inputs["ridge"]): Float64Array {
  const [batch, order, width] = rightSides.shape;
  const solutions = new Float64Array(rightSides.values);
  const m = new Float64Array(order * order);
  for (let b = 0; b < batch; b++) {
    for (let cell = 0; cell < m.length; cell++) m[cell] = gamma * grams.values[b * m.length + cell];
    for (let i = 0; i < order; i++) m[i * order + i]++;
    solve(m, solutions.subarray(b * order * width, (b + 1) * order * width), order);
  }
  return solutions;
}

function mask({ groups, keep, keepAcross, ends: [ones, others], linkOfEntry }: Inputs["mask"]): Float32Array {
  const keptLinks = new Uint8Array(ones.length);
  for (let link = 0; link < ones.length; link++) {
    const chance = groups[ones[link]] === groups[others[link]] ? keep : keepAcross;
    keptLinks[link] = +(ones[link] === others[link]) | +(Math.random() < chance);
  }
  const kept = new Float32Array(linkOfEntry.length);
  for (let entry = 0; entry < kept.length; entry++) kept[entry] = keptLinks[linkOfEntry[entry]];
  return kept;
}

const plain: Library<ArrayLike<number>> = {
  prepare: {
    gemm: (inputs) => () => (inputs.transposeA ? crossProduct : product)(inputs.a, inputs.b).values,
    spmm: (inputs) => () => spmm(inputs.matrix, inputs.x).values,
    ridge: (inputs) => () => ridge(inputs),
    mask: (inputs) => () => mask(inputs),
    softmax: (inputs) => () => softmax(inputs.x).values,
    adam({ weights, gradient, learningRate }) {
      const update = adam([weights], learningRate);
      return () => {
        update([gradient]);
        return weights.values;
      };
    },
    infomax,
    fprompt,
  },
  read: (result) => result,
  // The garbage collector does both.
  free() {},
  clear() {},
};

console.log(JSON.stringify({ times: await compete(plain, readContest(process.argv[2])) }));
