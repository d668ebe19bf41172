// Runs an element-wise formula with broadcasting. Nothing here is recorded on the tape.
import type { Formula, StridedArguments } from "./commands.ts";
import { currentDevice } from "./scope.ts";
import { alignedLength, broadcastShapes, type Shape, shapeError } from "./shape.ts";
import { Tensor } from "./tensor.ts";

/** Neighbouring axes along which each operand either runs or repeats, merged into one. */
interface Run {
  length: number;
  aRuns: boolean;
  bRuns: boolean;
}

const UNIT_RUN: Run = { length: 1, aRuns: true, bRuns: true };

function threeRuns(shape: Shape, a: Shape, b: Shape): Run[] {
  const runs: Run[] = [];
  for (let axis = 0; axis < shape.length; axis++) {
    if (shape[axis] === 1) continue;
    const aRuns = alignedLength(a, shape.length, axis) !== 1;
    const bRuns = alignedLength(b, shape.length, axis) !== 1;
    const last = runs.at(-1);
    if (last?.aRuns === aRuns && last.bRuns === bRuns) last.length *= shape[axis];
    else runs.push({ length: shape[axis], aRuns, bRuns });
  }
  if (runs.length > 3) throw shapeError("broadcast", "shapes may alternate between two axes at most", a, b);
  const inner = runs.pop() ?? UNIT_RUN;
  return [runs[0] ?? UNIT_RUN, runs[1] ?? UNIT_RUN, inner];
}

/** An operand's strides along the three runs: 0 along one where it repeats. */
function strides([, middle, inner]: Run[], alongOuter: boolean, alongMiddle: boolean, alongInner: boolean) {
  const row = alongInner ? inner.length : 1;
  const plane = alongMiddle ? middle.length * row : row;
  return [alongOuter ? plane : 0, alongMiddle ? row : 0, alongInner ? 1 : 0];
}

export function mapInto(out: Tensor, formula: Formula, a: Tensor, b = a, scalar = 0): Tensor {
  const { device, size } = out;
  if (a.size === size && b.size === size) {
    // biome-ignore format: nothing is broadcast, so all values lie in one run.
    device.run(
      "Map", device.formula(formula), scalar, 1, 1, size,
      0, 0, 0, 1, a.on(device),
      0, 0, 0, 1, b.on(device),
      0, 0, 0, 1, out.on(device),
    );
    return out;
  }
  const runs = threeRuns(out.shape, a.shape, b.shape);
  const [outer, middle, inner] = runs;
  const ofA = strides(runs, outer.aRuns, middle.aRuns, inner.aRuns);
  const ofB = strides(runs, outer.bRuns, middle.bRuns, inner.bRuns);
  const ofOut = strides(runs, true, true, true);
  // biome-ignore format: one operand to a line. Spreading them would cost more than a small op does.
  device.run(
    "Map", device.formula(formula), scalar, outer.length, middle.length, inner.length,
    0, ofA[0], ofA[1], ofA[2], a.on(device),
    0, ofB[0], ofB[1], ofB[2], b.on(device),
    0, ofOut[0], ofOut[1], ofOut[2], out.on(device),
  );
  return out;
}

export function map(formula: Formula, a: Tensor, b = a, scalar = 0): Tensor {
  return mapInto(Tensor.empty(broadcastShapes(formula, a.shape, b.shape), a.device), formula, a, b, scalar);
}

/** A tensor of that shape, filled with one value. */
export function full(shape: Shape, value: number, device = currentDevice()): Tensor {
  const out = Tensor.empty(shape, device);
  return mapInto(out, "fill", out, out, value);
}

/** Columns from `first` on of a tensor that is read as a matrix with `stride` columns. */
export interface Window {
  tensor: Tensor;
  stride: number;
  first: number;
}

export function copyWindow(from: Window, to: Window, rows: number, columns: number): void {
  const { device } = to.tensor;
  const source: StridedArguments = [from.first, from.stride, 0, 1, from.tensor.on(device)];
  const target: StridedArguments = [to.first, to.stride, 0, 1, to.tensor.on(device)];
  device.run("Map", device.formula("copy"), 0, rows, 1, columns, ...source, ...source, ...target);
}
