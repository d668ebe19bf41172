// Sizes that the table of ops is too small for: several passes, many pieces, a large hub.
import { describe, expect, test } from "vitest";
import { full, matmul, openDevice, scope, sum, tensor } from "../../src/autograd/index.ts";
import { compareWithCpu } from "../../src/cli/doctor/device-check.ts";
import { SparseMatrix, spmm } from "../../src/sparse/index.ts";
import { expectClose } from "../support/close.ts";
import { CUDA_DEVICES } from "../support/devices.ts";
import { sparseProduct } from "../support/graphs.ts";
import { randomValues, range } from "../support/matrices.ts";

const TENTH = Math.fround(0.1);
const rowwise = openDevice({ device: "cuda", spmm: "rowwise", guarded: true });

/** Each row has the given number of entries, in columns 0, 1, 2 and so on. */
function matrixOf(lengths, values) {
  const rowStart = new Int32Array(lengths.length + 1);
  for (const [row, length] of lengths.entries()) rowStart[row + 1] = rowStart[row] + length;
  const columns = Int32Array.from(lengths.flatMap(range));
  return SparseMatrix.from({ columnCount: Math.max(...lengths), rowStart, columns }, values);
}

describe.each(CUDA_DEVICES)("on $name", ({ options }) => {
  const device = openDevice(options);

  test("doctor's checks agree with the CPU", () => {
    expect(compareWithCpu(device).filter((check) => !check.passed)).toEqual([]);
    expect(device.memory().liveBytes).toBe(0);
  });

  test.each([1, 2, 10, 32, 48, 132])("rows around the edges of a hub's pieces, at width %i", (width) => {
    const lengths = [0, 384, 257, 0, 0, 127, 256, 512, 1, 383, 700, 0];
    const places = lengths.flatMap((length, row) => range(length).map((column) => ({ row, column })));
    const values = randomValues(places.length, 1);
    const entries = places.map((place, i) => ({ ...place, weight: values[i] }));
    const x = randomValues(700 * width, 2);
    const product = () => spmm(matrixOf(lengths, values), tensor(x, [700, width])).toArray();
    expectClose(scope(product, device), sparseProduct(entries, lengths.length, x, width), 2e-6);
  });
});

// One float32 chain over these would be wrong in the fourth digit.
describe("long sums stay accurate", () => {
  const COUNT = 200_000;
  test.each([
    ["of one column", () => sum(full([COUNT], TENTH))],
    ["of several columns", () => sum(full([COUNT, 3], TENTH), 0)],
    ["in a dense product", () => matmul(full([COUNT, 2], TENTH), full([COUNT, 3], 1), { transposeA: true })],
    ["in a hub's row", () => spmm(matrixOf([COUNT], new Array(COUNT).fill(1)), full([COUNT, 4], TENTH))],
  ])("%s", (_, compute) => {
    const sums = scope(() => compute().toArray(), rowwise);
    expectClose(sums, new Array(sums.length).fill(COUNT * TENTH), 1e-5);
  });
});
