import { expect, test } from "vitest";
import { excessOf, limitsOf } from "../../src/policy/options.ts";
import { chooseAmong } from "../../src/training/validation.ts";

const model = (auc, parity, opportunity, skill = 0.2) => ({
  metrics: { auc },
  reading: { skill, gaps: { parity, opportunity, odds: opportunity, ratio: 1 } },
});

test("the highest AUC less the weighted gaps wins, and of equals the first", () => {
  const epochs = [model(0.8, 0.2, 0.2), model(0.75, 0.05, 0.05), model(0.75, 0.05, 0.05), model(0.65, 0, 0)];
  expect(chooseAmong(epochs, { gapWeight: 0.5 })).toBe(1);
  expect(chooseAmong(epochs, {})).toBe(0);
});

test("a model that gives nearly everyone one decision cannot win by its small gaps", () => {
  const epochs = [model(0.75, 0, 0, 0.01), model(0.7, 0.05, 0.05, 0.18), model(0.71, 0.05, 0.05, 0.19)];
  expect(chooseAmong(epochs, { gapWeight: 0.5 })).toBe(2);
  expect(chooseAmong(epochs.toReversed(), { gapWeight: 0.5 })).toBe(0);
  expect(chooseAmong(epochs, {})).toBe(0);
});

test("under a limit: the best AUC within it, else the nearest miss, and never one decision for all", () => {
  const trials = [model(0.9, 0.01, 0.2), model(0.7, 0.02, 0.02), model(0.8, 0.04, 0), model(0.85, 0, 0, 0)];
  expect(chooseAmong(trials, {})).toBe(0);
  expect(chooseAmong(trials.slice(1), {})).toBe(2);
  expect(chooseAmong(trials, { limits: limitsOf({ maxGap: 0.05 }) })).toBe(2);
  expect(excessOf(trials[2].reading.gaps, limitsOf({ maxGap: 0.05 }))).toBe(0);
  expect(chooseAmong(trials, { limits: limitsOf({ maxGap: 0.01 }) })).toBe(1);
  expect(excessOf(trials[1].reading.gaps, limitsOf({ maxGap: 0.01 }))).toBeCloseTo(0.01);
});
