// A group lasso for Adam: all the weights on one input move towards 0 together, so an input that tells little drops out.
import { add, divide, full, multiply, relu, sqrt, squaredNorm, type Variable } from "../../autograd/index.ts";
import type { TableBatch } from "./folds.ts";

/** How far Adam moves a weight at each step, as a share of its step size, when the weight's input is mere noise. */
export const chanceDrift = (batches: readonly TableBatch[]) => 1 / Math.sqrt(batches.length);

/** Each row of `weights` loses `pull` of its root mean square, and then the share `decay`. */
export function shrink(weights: Variable, pull: number, decay = 0): void {
  const norms = sqrt(add(squaredNorm(weights), 1e-12));
  const kept = add(divide(full([], -pull * Math.sqrt(weights.width)), norms), 1 - decay);
  weights.assign(multiply(weights, relu(kept)));
}
