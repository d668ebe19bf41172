// Ops that move values without changing them.
import { copyWindow, full, type Window } from "./map.ts";
import { axisOf, type Shape, sameShape, shapeError, sizeOf } from "./shape.ts";
import { type Input, record } from "./tape.ts";
import { Tensor } from "./tensor.ts";

/** The same values in another shape. It shares the memory of `x`. */
export function reshape(x: Tensor, shape: Shape): Tensor {
  return record(x.detach(shape), [x, (gradient) => gradient.detach(x.shape), []]);
}

function windowAt(tensor: Tensor, axis: number, start: number): Window {
  return { tensor, stride: sizeOf(tensor.shape, axis), first: start * sizeOf(tensor.shape, axis + 1) };
}

function paste(part: Tensor, whole: Tensor, axis: number, start: number): Tensor {
  const [rows, columns] = [sizeOf(part.shape, 0, axis), sizeOf(part.shape, axis)];
  copyWindow(windowAt(part, axis, 0), windowAt(whole, axis, start), rows, columns);
  return whole;
}

/** Positions [start, end) along an axis. */
export function slice(x: Tensor, axis: number, start: number, end: number): Tensor {
  const at = axisOf("slice", x.shape, axis);
  if (!(start >= 0 && start <= end && end <= x.shape[at])) {
    throw shapeError("slice", `axis ${at} must reach from ${start} to ${end}`, x.shape);
  }
  if (end - start === x.shape[at]) return reshape(x, x.shape);
  const out = Tensor.empty(x.shape.with(at, end - start), x.device);
  copyWindow(windowAt(x, at, start), windowAt(out, at, 0), sizeOf(out.shape, 0, at), sizeOf(out.shape, at));
  return record(out, [x, (gradient) => paste(gradient, full(x.shape, 0, x.device), at, start), []]);
}

/** Joins tensors along an axis that they already have. A negative axis counts from the last. */
export function concatenate(parts: readonly Tensor[], axis: number): Tensor {
  const [first] = parts;
  const at = axisOf("concatenate", first.shape, axis);
  const length = parts.reduce((total, part) => total + part.shape[at], 0);
  const misfit = parts.find((part) => !sameShape(part.shape, first.shape.with(at, part.shape[at])));
  if (misfit) throw shapeError("concatenate", `only axis ${at} may differ`, first.shape, misfit.shape);

  const out = Tensor.empty(first.shape.with(at, length), first.device);
  let filled = 0;
  const inputs = parts.map((part): Input => {
    const start = filled;
    filled += part.shape[at];
    paste(part, out, at, start);
    return [part, (gradient) => slice(gradient, at, start, start + part.shape[at]), []];
  });
  return record(out, ...inputs);
}

/** Joins tensors of one shape along a new axis. */
export function stack(parts: readonly Tensor[], axis: number): Tensor {
  return concatenate(
    parts.map((part) => reshape(part, part.shape.toSpliced(axis, 0, 1))),
    axis,
  );
}

/** The inverse of `stack`. */
export function unstack(x: Tensor, axis: number): Tensor[] {
  const at = axisOf("unstack", x.shape, axis);
  const shape = x.shape.toSpliced(at, 1);
  return Array.from({ length: x.shape[at] }, (_, i) => reshape(slice(x, at, i, i + 1), shape));
}
