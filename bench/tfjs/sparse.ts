// tfjs has no sparse product. Three of its ops can stand in, and each backend gets the fastest that it has.
import tf from "@tensorflow/tfjs";
import { type Operator, rowOfEachEntry, type Sparse } from "../kernels/problem.ts";
import { integers, type LinearMap, withTranspose } from "./tensors.ts";

/** For each of `count` rows, the sum of x over the columns of its entries. */
type RowSums = (x: tf.Tensor, rows: tf.Tensor1D, columns: tf.Tensor1D, count: number) => tf.Tensor;

const WAYS = {
  sparseSegmentSum(x, rows, columns, count) {
    // It stops at the last row that has an entry.
    const sums = tf.sparse.sparseSegmentSum(x, columns, rows);
    const missing = count - sums.shape[0];
    return missing === 0 ? sums : tf.concat([sums, tf.zeros([missing, ...x.shape.slice(1)])]);
  },
  scatterND: (x, rows, columns, count) =>
    tf.scatterND(tf.expandDims(rows, 1), tf.gather(x, columns), [count, ...x.shape.slice(1)]),
  unsortedSegmentSum: (x, rows, columns, count) => tf.unsortedSegmentSum(tf.gather(x, columns), rows, count),
} satisfies Record<string, RowSums>;

type Way = keyof typeof WAYS;

/** unsortedSegmentSum is quadratic on the cpu backend and absent from wasm. tfjs-node lacks sparseSegmentSum. */
const CANDIDATES: Record<string, Way[]> = {
  cpu: ["sparseSegmentSum", "scatterND"],
  wasm: ["sparseSegmentSum", "scatterND"],
  tensorflow: ["unsortedSegmentSum", "scatterND"],
};

const TRIAL_WIDTH = 24;

export let chosenWay: Way | undefined;

/** Scaling nodes before and after is cheaper than weighing each edge. */
function productBy(way: Way, matrix: Sparse): LinearMap {
  const [rows, columns] = [rowOfEachEntry(matrix), matrix.columns].map(integers);
  const [after, before] = [matrix.rowScale, matrix.columnScale].map((x) => tf.tensor2d(x, [x.length, 1]));
  return (x) => tf.tidy(() => tf.mul(WAYS[way](tf.mul(x, before), rows, columns, after.size), after));
}

function trialMs(way: Way, matrix: Sparse): number {
  return tf.tidy(() => {
    const product = productBy(way, matrix);
    const x = tf.ones([matrix.columnCount, TRIAL_WIDTH]);
    const timeOnce = () => {
      const start = performance.now();
      product(x);
      return performance.now() - start;
    };
    return Math.min(timeOnce(), timeOnce(), timeOnce());
  });
}

export function sparseProduct(matrix: Sparse): LinearMap {
  chosenWay ??= CANDIDATES[tf.getBackend()]
    .map((way) => ({ way, ms: trialMs(way, matrix) }))
    .sort((a, b) => a.ms - b.ms)[0].way;
  return productBy(chosenWay, matrix);
}

export const differentiableProduct = ({ forward, backward }: Operator) =>
  withTranspose(sparseProduct(forward), sparseProduct(backward));
