// Exact nearest-neighbour search. It picks rows, so it has no gradient.
import { shapeError } from "./shape.ts";
import { noGradient, record } from "./tape.ts";
import { Indices, Tensor, tensor } from "./tensor.ts";

/** kPanelPoints in native/commands.h. */
const PANEL = 64;

/** Lays row-major points out for `nearest`, in the given order: it is the order that settles ties. */
export function pointPanels(rows: Float32Array, width: number, order: ArrayLike<number>): Tensor {
  const panels = Math.ceil(order.length / PANEL);
  const values = new Float32Array(panels * width * PANEL);
  for (let point = 0; point < order.length; point++) {
    const from = order[point] * width;
    const to = (point - (point % PANEL)) * width + (point % PANEL);
    for (let feature = 0; feature < width; feature++) values[to + feature * PANEL] = rows[from + feature];
  }
  return tensor(values, [panels, width, PANEL]);
}

/** For each query, the positions of its k closest points and their squared distances; −1 past the last point. */
export function nearest(queries: Tensor, panels: Tensor, points: number, k: number) {
  const { shape, rows, width, device } = queries;
  if (shape.length !== 2 || width !== panels.shape[1]) {
    throw shapeError("nearest", "queries must be as wide as the points", shape, panels.shape);
  }
  const positions = new Indices(rows * k, device);
  const distances = Tensor.empty([rows, k], device);
  const buffers = [
    queries.on(device),
    panels.on(device),
    positions.on(device),
    distances.on(device),
  ] as const;
  device.run("Nearest", rows, points, width, k, ...buffers);
  return {
    positions,
    distances: record(distances, noGradient("nearest", queries), noGradient("nearest", panels)),
  };
}
