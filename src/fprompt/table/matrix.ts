import { type Tensor, tensor } from "../../autograd/index.ts";

/** A constant matrix, from a rule for its cells. */
export function matrixOf(
  rows: number,
  width: number,
  cellAt: (row: number, column: number) => number,
): Tensor {
  const cells = Float32Array.from({ length: rows * width }, (_, at) =>
    cellAt(Math.floor(at / width), at % width),
  );
  return tensor(cells, [rows, width]);
}
