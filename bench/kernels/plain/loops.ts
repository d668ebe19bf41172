// Matrix arithmetic as plain loops over typed arrays.
import type { Matrix } from "../../support/matrix.ts";
import type { Sparse } from "../problem.ts";

const SLOPE = 0.01;

export const zeros = (rows: number, width: number): Matrix => ({
  shape: [rows, width],
  values: new Float32Array(rows * width),
});

export const copy = ({ shape, values }: Matrix): Matrix => ({ shape, values: values.slice() });

export function transposed({ shape: [rows, width], values }: Matrix): Matrix {
  const out = zeros(width, rows);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < width; j++) out.values[j * rows + i] = values[i * width + j];
  }
  return out;
}

/** A·B. Each sum stays in a register. */
export function product({ shape: [m, k], values: a }: Matrix, right: Matrix): Matrix {
  const n = right.shape[1];
  const b = transposed(right).values;
  const out = new Float32Array(m * n);
  for (let i = 0; i < m; i++) {
    for (let j = 0; j < n; j++) {
      let sum = 0;
      for (let p = 0; p < k; p++) sum += a[i * k + p] * b[j * k + p];
      out[i * n + j] = sum;
    }
  }
  return { shape: [m, n], values: out };
}

/** Aᵀ·B, in one pass over their rows. */
export function crossProduct(
  { shape: [k, m], values: a }: Matrix,
  { shape: [, n], values: b }: Matrix,
): Matrix {
  const sums = new Float64Array(m * n);
  for (let p = 0; p < k; p++) {
    for (let i = 0; i < m; i++) {
      const factor = a[p * m + i];
      for (let j = 0; j < n; j++) sums[i * n + j] += factor * b[p * n + j];
    }
  }
  return { shape: [m, n], values: new Float32Array(sums) };
}

export function spmm(matrix: Sparse, { shape: [, width], values: x }: Matrix): Matrix {
  const { rowStart, columns, rowScale, columnScale } = matrix;
  const out = new Float32Array(rowScale.length * width);
  const sums = new Float64Array(width);
  for (let row = 0; row < rowScale.length; row++) {
    for (let entry = rowStart[row], end = rowStart[row + 1]; entry < end; entry++) {
      const weight = columnScale[columns[entry]];
      const from = columns[entry] * width;
      for (let j = 0; j < width; j++) sums[j] += weight * x[from + j];
    }
    for (let j = 0; j < width; j++) {
      out[row * width + j] = rowScale[row] * sums[j];
      sums[j] = 0;
    }
  }
  return { shape: [rowScale.length, width], values: out };
}

export function pick({ shape: [, width], values }: Matrix, rows: Int32Array): Matrix {
  const out = zeros(rows.length, width);
  for (let i = 0; i < rows.length; i++) {
    for (let j = 0; j < width; j++) out.values[i * width + j] = values[rows[i] * width + j];
  }
  return out;
}

export function columnSums({ shape: [rows, width], values }: Matrix): Matrix {
  const sums = new Float64Array(width);
  for (let i = 0; i < rows; i++) for (let j = 0; j < width; j++) sums[j] += values[i * width + j];
  return { shape: [1, width], values: new Float32Array(sums) };
}

export function softmax({ shape, values: x }: Matrix): Matrix {
  const width = shape[1];
  const out = new Float32Array(x.length);
  for (let first = 0; first < x.length; first += width) {
    let [highest, total] = [x[first], 0];
    for (let j = first; j < first + width; j++) highest = Math.max(highest, x[j]);
    for (let j = first; j < first + width; j++) {
      out[j] = Math.exp(x[j] - highest);
      total += out[j];
    }
    for (let j = first; j < first + width; j++) out[j] /= total;
  }
  return { shape, values: out };
}

// The rest overwrite their first operand and return it. A second one that is shorter is repeated.

export function add(x: Matrix, { values: other }: Matrix, factor = 1): Matrix {
  const { values } = x;
  for (let first = 0; first < values.length; first += other.length) {
    for (let j = 0; j < other.length; j++) values[first + j] += factor * other[j];
  }
  return x;
}

export function multiply(x: Matrix, { values: other }: Matrix): Matrix {
  const { values } = x;
  for (let first = 0; first < values.length; first += other.length) {
    for (let j = 0; j < other.length; j++) values[first + j] *= other[j];
  }
  return x;
}

/** LeakyReLU or, given its output, its gradient. */
export function leaky(x: Matrix, { values: signs } = x): Matrix {
  const { values } = x;
  // A branch on a sign could not be predicted.
  for (let i = 0; i < values.length; i++) values[i] *= SLOPE + (1 - SLOPE) * +(signs[i] > 0);
  return x;
}

export function softmaxGradient(gradient: Matrix, { shape: [, width], values: y }: Matrix): Matrix {
  const { values } = gradient;
  for (let first = 0; first < y.length; first += width) {
    let dot = 0;
    for (let j = first; j < first + width; j++) dot += values[j] * y[j];
    for (let j = first; j < first + width; j++) values[j] = y[j] * (values[j] - dot);
  }
  return gradient;
}

/** Returns the update, which takes a gradient for each of the weights. */
export function adam(weights: readonly Matrix[], learningRate: number) {
  const moments = weights.map(({ values }) => [values, values].map(({ length }) => new Float32Array(length)));
  let step = 0;
  return (gradients: readonly Matrix[]) => {
    step++;
    const [rate, correction] = [learningRate / (1 - 0.9 ** step), 1 / (1 - 0.999 ** step)];
    weights.forEach(({ values }, which) => {
      const [mean, square] = moments[which];
      const gradient = gradients[which].values;
      for (let i = 0; i < values.length; i++) {
        mean[i] = 0.9 * mean[i] + 0.1 * gradient[i];
        square[i] = 0.999 * square[i] + 0.001 * gradient[i] * gradient[i];
        values[i] -= (rate * mean[i]) / (Math.sqrt(square[i] * correction) + 1e-8);
      }
    });
  };
}
