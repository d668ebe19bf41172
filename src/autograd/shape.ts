// Arithmetic on shapes, and the errors that name them.

/** The length of each axis. A scalar's shape is []. */
export type Shape = readonly number[];

export function sizeOf(shape: Shape, from = 0, to = shape.length): number {
  let size = 1;
  for (let axis = from; axis < to; axis++) size *= shape[axis];
  return size;
}

export function sameShape(a: Shape, b: Shape): boolean {
  return a === b || (a.length === b.length && a.every((length, axis) => length === b[axis]));
}

export function shapeError(op: string, rule: string, ...shapes: Shape[]): RangeError {
  return new RangeError(
    `${op}: ${rule}, but got ${shapes.map((shape) => `[${shape.join(", ")}]`).join(" and ")}.`,
  );
}

/** Negative axes count from the end. */
export function axisOf(op: string, shape: Shape, axis: number): number {
  if (!(Number.isInteger(axis) && axis >= -shape.length && axis < shape.length)) {
    throw shapeError(op, `the tensor must have an axis ${axis}`, shape);
  }
  return axis < 0 ? axis + shape.length : axis;
}

/** The length of `shape` along an axis of a result of the given rank, with shapes aligned at their ends. */
export function alignedLength(shape: Shape, rank: number, axis: number): number {
  const own = axis - rank + shape.length;
  return own < 0 ? 1 : shape[own];
}

/** NumPy's rule. */
export function broadcastShapes(op: string, a: Shape, b: Shape): Shape {
  if (sameShape(a, b)) return a;
  const rank = Math.max(a.length, b.length);
  const shape: number[] = [];
  for (let axis = 0; axis < rank; axis++) {
    const one = alignedLength(a, rank, axis);
    const other = alignedLength(b, rank, axis);
    if (one !== other && one !== 1 && other !== 1) throw shapeError(op, "lengths must match or be 1", a, b);
    shape.push(one === 1 ? other : one);
  }
  return shape;
}
