// Ops that are compositions of others.
import { add, divide, maximum, minimum, multiply, negate, sqrt, square, subtract } from "./elementwise.ts";
import { full } from "./map.ts";
import { mean, sum } from "./reduce.ts";
import { currentDevice } from "./scope.ts";
import type { Shape } from "./shape.ts";
import { type Tensor, tensor } from "./tensor.ts";

/** A tensor of that shape, filled with 0. */
export function zeros(shape: Shape, device = currentDevice()): Tensor {
  return full(shape, 0, device);
}

/** The identity matrix, of shape [order, order]. */
export function identity(order: number): Tensor {
  const values = new Float32Array(order * order);
  for (let i = 0; i < order; i++) values[i * order + i] = 1;
  return tensor(values, [order, order]);
}

/** Σ weight·term. Terms of weight 0 are not computed. */
export function weightedSum(first: Tensor, ...terms: [weight: number, term: () => Tensor][]): Tensor {
  return terms.reduce(
    (total, [weight, term]) => (weight === 0 ? total : add(total, multiply(term(), weight))),
    first,
  );
}

/** Limits each element to [−bound, bound]. A NaN becomes −bound. */
export function clamp(x: Tensor, bound: Tensor): Tensor {
  return minimum(bound, maximum(negate(bound), x));
}

/** The sum of squares along the last axis, which stays with length 1. */
export function squaredNorm(x: Tensor): Tensor {
  return sum(square(x), -1);
}

/** Scales to length 1 along the last axis. A zero vector stays zero. */
export function unitLength(x: Tensor): Tensor {
  return divide(x, sqrt(add(squaredNorm(x), 1e-24)));
}

/** The mean and the biased variance of each column. */
export function moments(x: Tensor): { mean: Tensor; variance: Tensor } {
  const centre = mean(x, 0);
  return { mean: centre, variance: mean(square(subtract(x, centre)), 0) };
}
