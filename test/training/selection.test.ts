import { expect, test } from "vitest";
import { BestEpoch } from "../../src/training/selection-rule.ts";

function chosen(gapWeight, validations) {
  const best = new BestEpoch(2, gapWeight);
  validations.forEach(([merit, balancedAccuracy], i) => {
    best.consider(i + 1, { merit, metrics: { balancedAccuracy } });
  });
  return best.epoch;
}

test("the highest merit wins, and of equals the first", () => {
  expect(
    chosen(0.5, [
      [0.6, 0.7],
      [0.7, 0.65],
      [0.7, 0.7],
      [0.65, 0.7],
    ]),
  ).toBe(2);
});

test("an epoch that gives nearly everyone one decision cannot win by its small gaps", () => {
  const early = [
    [0.75, 0.51],
    [0.65, 0.68],
    [0.66, 0.69],
  ];
  expect(chosen(0.5, early)).toBe(3);
  expect(chosen(0.5, early.toReversed())).toBe(1);
  expect(chosen(0, early)).toBe(1);
});
