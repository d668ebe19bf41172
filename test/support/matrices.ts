// Plain float64 arithmetic and seeded inputs, for the references that kernels are compared with.
import { Draws } from "../../src/draws.ts";

export const WIDTHS = [1, 13, 16, 17, 24, 277];

export const range = (count) => Array.from({ length: count }, (_, i) => i);
export const total = (values) => values.reduce((sum, value) => sum + value, 0);
export const sizeOf = (shape) => shape.reduce((size, length) => size * length, 1);
export const dot = (a, b) => total(a.map((value, i) => value * b[i]));

export const toRows = (values, width) =>
  range(values.length / width).map((row) => values.slice(row * width, (row + 1) * width));

/** Values that float32 holds exactly, so that a kernel and its reference start from the same numbers. */
export function randomValues(count, seed, low = -1, high = 1) {
  const random = new Draws(seed, "values");
  return range(count).map(() => Math.fround(low + (high - low) * random.uniform()));
}

export function product(a, b, [m, n, k], { transposeA = false, transposeB = false } = {}) {
  const out = new Array(m * n).fill(0);
  for (let i = 0; i < m; i++) {
    for (let p = 0; p < k; p++) {
      const factor = transposeA ? a[p * m + i] : a[i * k + p];
      for (let j = 0; j < n; j++) out[i * n + j] += factor * (transposeB ? b[j * k + p] : b[p * n + j]);
    }
  }
  return out;
}

export const leaky = (value, slope) => (value > 0 ? value : value * slope);

export const finish = (values, bias, slope) =>
  values.map((value, i) => leaky(value + bias[i % bias.length], slope));

export function softmaxOf(row) {
  const largest = Math.max(...row);
  const powers = row.map((value) => Math.exp(value - largest));
  const sum = total(powers);
  return powers.map((power) => power / sum);
}
