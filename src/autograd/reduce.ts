// Sums and means.
import { map } from "./map.ts";
import { alignedLength, axisOf, type Shape, sameShape, sizeOf } from "./shape.ts";
import { record } from "./tape.ts";
import { Tensor } from "./tensor.ts";

/** Sums axes [from, to) down to length 1. */
function sumAxes(x: Tensor, from: number, to: number, scale = 1): Tensor {
  const { shape, device } = x;
  // Once optimised, `map` makes another kind of array, and V8 then recompiles all that reads a shape.
  const out = Tensor.empty(shape.slice().fill(1, from, to), device);
  const [outer, length, inner] = [sizeOf(shape, 0, from), sizeOf(shape, from, to), sizeOf(shape, to)];
  device.run("Sum", outer, length, inner, scale, x.on(device), out.on(device));
  return out;
}

function scaledSum(x: Tensor, axis: number | undefined, scaleFor: (length: number) => number): Tensor {
  const from = axis === undefined ? 0 : axisOf("sum", x.shape, axis);
  const to = axis === undefined ? x.shape.length : from + 1;
  const scale = scaleFor(sizeOf(x.shape, from, to));
  const kept = sumAxes(x, from, to, scale);
  const out = axis === undefined ? kept.detach([]) : kept;
  return record(out, [x, (gradient) => (scale === 1 ? gradient : map("scale", gradient, gradient, scale))]);
}

/** The sum over one axis, which stays with length 1, or over everything, to a scalar. */
export function sum(x: Tensor, axis?: number): Tensor {
  return scaledSum(x, axis, () => 1);
}

/** The mean over one axis, which stays with length 1, or over everything, to a scalar. */
export function mean(x: Tensor, axis?: number): Tensor {
  return scaledSum(x, axis, (length) => 1 / length);
}

/** Undoes broadcasting in a gradient. */
export function sumToShape(gradient: Tensor, shape: Shape): Tensor {
  const rank = gradient.shape.length;
  let summed = gradient;
  for (let from = 0; from < rank; from++) {
    let to = from;
    while (to < rank && alignedLength(shape, rank, to) === 1) to++;
    if (sizeOf(summed.shape, from, to) !== 1) summed = sumAxes(summed, from, to);
    from = to;
  }
  return inShape(summed, shape);
}

export function inShape(gradient: Tensor, shape: Shape): Tensor {
  return sameShape(gradient.shape, shape) ? gradient : gradient.detach(shape);
}
