import { expect, test } from "vitest";
import { Random, Selection, scope } from "../../src/autograd/index.ts";
import { featureSignal } from "../../src/nn/index.ts";
import { range } from "../support/matrices.ts";

const ROWS = 200;

/** The first column has no common value, the second is mostly 3, and the others are all −1. */
const cell = (row, column) => [1 + (row % 3), row % 4 === 0 ? 5 : 3][column] ?? -1;

test.each([
  ["densely", 31],
  ["sparsely", 32],
])("dropout treats each column alike in a table that is stored %s", (_, width) => {
  scope(() => {
    const values = Float32Array.from(range(ROWS * width), (i) => cell(Math.floor(i / width), i % width));
    const features = featureSignal(values, width);
    for (const signal of [features, features.at(Selection.of(range(ROWS / 2), ROWS))]) {
      const dropped = signal.dropout(new Random(1), 0.5).dense().toArray();
      const valuesIn = (column) => new Set(dropped.filter((_, i) => i % width === column));
      expect(range(3).map(valuesIn)).toEqual([new Set([0, 2, 4, 6]), new Set([3, 7]), new Set([-1])]);
    }
  });
});
