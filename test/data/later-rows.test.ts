// Ordinary later batches are no change of units.
import { expect, test } from "vitest";
import { fitEncoding } from "../../src/data/fit-encoding.ts";
import { createGraph } from "../../src/data/load.ts";
import { checkNoShift } from "../../src/data/unlike-training.ts";
import { range } from "../support/matrices.ts";

const tableOf = (cell, first, count) =>
  createGraph({
    nodes: range(count).map((row) => ({ x: cell(first + row), label: row % 2 })),
    label: "label",
  });
const check = async (then, now) =>
  checkNoShift(await tableOf(now, 900, 120), fitEncoding(await tableOf(then, 0, 900)));

test.each([
  ["dates", (row) => new Date(Date.UTC(2024, 0, 1 + row / 3)).toISOString().slice(0, 10)],
  ["a counter", (row) => Math.floor(row / 3)],
  ["years", (row) => 2015 + Math.floor(row / 150)],
])("%s that go on past training are refused, since one knot's noise would move every score", (_, cell) =>
  expect(check(cell, cell)).rejects.toThrow(/only tells the time.*`drop`/),
);

test("pounds in place of kilograms are refused", async () => {
  const kilograms = (row) => 55 + (row % 50);
  await expect(check(kilograms, (row) => 2.2 * kilograms(row))).rejects.toThrow(/almost nothing/);
});

test.each([
  ["amounts", (row) => (row % 40 ? 0 : 100 + ((row * 37) % 911))],
  ["categories", (row) => (row % 40 ? "rent" : `other ${(row / 40) % 5}`)],
])("%s too rare for training to count are no shift in a large batch", async (_, cell) => {
  const encoding = fitEncoding(await tableOf(cell, 0, 480));
  const batch = await tableOf(cell, 480, 3000);
  expect(() => checkNoShift(batch, encoding)).not.toThrow();
});
