import { describe, expect, test } from "vitest";
import { Device } from "../../src/autograd/device.ts";
import {
  add,
  differentiate,
  full,
  indices,
  openDevice,
  reshape,
  Scope,
  Selection,
  scope,
  sum,
  tensor,
  Variable,
} from "../../src/autograd/index.ts";
import { DenseSignal, Prompted } from "../../src/nn/index.ts";
import { adjacencyMatrix, normalise, SparseMatrix, spmm } from "../../src/sparse/index.ts";
import { GRAPHS } from "../support/graphs.ts";
import { untilCollected } from "../support/memory.ts";

test("the CPU is one device, whether it is named or not", () => {
  expect(openDevice({ device: "cpu", threads: undefined })).toBe(openDevice());
  expect(openDevice({ device: "cpu", threads: 1 })).toBe(openDevice({ threads: 1 }));
  expect(openDevice({ threads: 1 })).not.toBe(openDevice({ threads: 2 }));
});

test("a tensor outside any scope is freed once it is garbage", async () => {
  const device = new Device({});
  full([1000], 0, device);
  expect(device.memory().liveBytes).toBeGreaterThan(0);
  await untilCollected(device);
});

describe("scopes", () => {
  test("free all but what is returned", () => {
    const device = new Device({});
    const made = [];
    const { kept } = scope(() => {
      made.push(tensor([1, 2]));
      return { kept: [reshape(add(made[0], 1), [2, 1])] };
    }, device);
    expect([...kept[0].toArray()]).toEqual([2, 3]);
    expect(() => made[0].toArray()).toThrow(/has been freed/);
    kept[0].dispose();
    expect(device.memory().liveBytes).toBe(0);
  });

  class Hidden {
    #value = full([5, 1], 2);
    read() {
      return this.#value;
    }
  }
  const twos = () => full([5, 1], 2);
  const loops = () => adjacencyMatrix(GRAPHS[1].lists);
  const circular = () => {
    const parts = { value: twos(), self: {} };
    return Object.assign(parts, { self: parts });
  };
  const closure = () => {
    const value = twos();
    return () => value;
  };
  const RETURNED = {
    signal: [() => new DenseSignal(twos()), (signal) => signal.dense()],
    map: [() => new Map([["key", twos()]]), (map) => map.get("key")],
    set: [() => new Set([twos()]), (set) => [...set][0]],
    "circular object": [circular, (parts) => parts.self.value],
    closure: [closure, (read) => read()],
    "object with #fields": [() => new Hidden(), (hidden) => hidden.read()],
    "matrix's cached part": [
      () => normalise(loops(), "mean").selectRows(Selection.of([4, 3, 2, 1, 0], 5)),
      (matrix) => spmm(matrix, twos()),
    ],
  };

  test.each(Object.keys(RETURNED))("keep what a returned %s holds", (name) => {
    const [make, read] = RETURNED[name];
    const device = new Device({});
    scope(() => void expect([...read(scope(make)).toArray()]).toEqual([2, 2, 2, 2, 2]), device);
    expect(device.memory().liveBytes).toBe(0);
  });

  test("free what no gradient reads, before the gradients are taken", () => {
    const device = new Device({});
    const rows = 2 ** 14;
    scope(() => {
      const tokens = new Variable(full([1, 4], 1));
      const [x, mixture, weight] = [full([rows, 4], 1), full([rows, 1], 1), full([4, 4], 1)];
      const prompted = new Prompted(new DenseSignal(x), mixture, tokens);
      const before = device.memory().liveBytes;
      differentiate([tokens], () => {
        const output = prompted.project(weight);
        expect(device.memory().liveBytes - before).toBeLessThan(1.5 * 4 * output.size);
        return sum(output);
      });
    }, device);
  });

  test("free everything on a throw", () => {
    const device = new Device({});
    expect(() => scope(() => add(tensor([1, 2]), tensor([1, 2, 3])), device)).toThrow(
      "add: lengths must match or be 1, but got [2] and [3].",
    );
    expect(device.memory().liveBytes).toBe(0);
  });

  test("refuse an async function", () => {
    expect(() => scope(async () => 1)).toThrow(/synchronous/);
  });

  test("keep a matrix whole when it outlives the one it came from", () => {
    const owner = new Scope(new Device({}));
    const matrix = owner.keep(() => {
      const { pattern, values } = normalise(adjacencyMatrix(GRAPHS[1].lists), "symmetric");
      return new SparseMatrix(pattern, values);
    });
    expect([...owner.keep(() => spmm(matrix, full([5, 1], 2)).toArray())]).toEqual([2, 2, 2, 2, 2]);
    owner.dispose();
    expect(owner.device.memory().liveBytes).toBe(0);
  });
});

test("a large pattern, which lets go of its origins, still serves further matrices", () => {
  const count = 2 ** 22 + 1;
  const csr = {
    columnCount: 2,
    rowStart: Int32Array.of(0, count),
    columns: new Int32Array(count).map((_, i) => +(i === 0)),
  };
  scope(() => {
    const { pattern } = SparseMatrix.from(csr, new Float32Array(count));
    for (const first of [1, 2, 3]) {
      const values = new Float32Array(count).fill(first, 0, 1);
      const transposed = new SparseMatrix(pattern, tensor(values)).transposed();
      expect([...spmm(transposed, full([1, 1], 1)).toArray()]).toEqual([0, first]);
    }
  });
});

describe("the addon checks what it is handed", () => {
  const device = new Device({ memoryLimit: 2 ** 20 });
  const within = (act) => () => scope(act, device);

  test("a buffer that is too small", () => {
    const run = () => device.run("Softmax", 3, 4, full([11], 0).on(device), full([12], 0).on(device));
    expect(within(run)).toThrow(/too small/);
  });

  test("sizes whose product wraps round", () => {
    const run = () =>
      device.run("Softmax", 2 ** 32, 2 ** 32, full([1], 0).on(device), full([1], 0).on(device));
    expect(within(run)).toThrow(/too small/);
  });

  test("indices in place of floats", () => {
    const run = () => device.run("Softmax", 1, 1, indices([0]).on(device), full([1], 0).on(device));
    expect(within(run)).toThrow(/element type/);
  });

  test.each([
    [[0, 1, 2], [0, 2], /out of range/],
    [[0, 3, 2], [0, 1], /Row starts/],
  ])("a broken matrix: %j %j", (rowStart, columns, message) => {
    const csr = { columnCount: 2, rowStart: Int32Array.from(rowStart), columns: Int32Array.from(columns) };
    expect(within(() => spmm(SparseMatrix.from(csr, [1, 1]), full([2, 1], 0)))).toThrow(message);
  });

  test.each([-1, Number.NaN])("an edge weight of %d", (weight) => {
    const lists = {
      rowStart: Int32Array.of(0, 1, 1),
      neighbours: Int32Array.of(1),
      weights: Float32Array.of(weight),
    };
    expect(within(() => adjacencyMatrix(lists))).toThrow(/finite and not negative/);
  });

  test("more memory than the limit", () => {
    expect(within(() => full([2 ** 20], 0))).toThrow(/Out of cpu memory/);
  });

  test("tensors on two devices", () => {
    const elsewhere = tensor([1]);
    expect(within(() => add(tensor([1]), elsewhere))).toThrow(/one device/);
  });
});
