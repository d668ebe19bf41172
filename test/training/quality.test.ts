// The default model on real data, as the mean of 10 runs, in percent.
import { expect, test } from "vitest";
import { loadDataset } from "../../src/data/datasets.ts";
import { train } from "../../src/study/train.ts";
import { dataDir } from "../support/real-data.ts";

const withData = test.skipIf(!dataDir);
const SLOW = { timeout: 300_000 };

withData("credit reaches the paper's accuracy, with small gaps", SLOW, async () => {
  const { summary } = await train(await loadDataset("credit", { dataDir }), { runs: 10 });
  expect(100 * summary.accuracy.mean).toBeGreaterThanOrEqual(77.4);
  expect(100 * summary.balancedAccuracy.mean).toBeGreaterThanOrEqual(67);
  expect(100 * summary.auc.mean).toBeGreaterThanOrEqual(76);
  expect(100 * summary.statisticalParity.mean).toBeLessThanOrEqual(2.2);
  expect(100 * summary.equalOpportunity.mean).toBeLessThanOrEqual(2.2);
});

withData.each(["credit", "income", "pokec-ba"])(
  "%s keeps at most 60%% of its gap, from 200 known groups",
  SLOW,
  async (name) => {
    const options = { runs: 10, knownGroups: 200, maxParityGap: 0.02 };
    const { summary, yardsticks } = await train(await loadDataset(name, { dataDir }), options);
    const before = yardsticks.unmitigated.summary.statisticalParity.mean;
    expect(summary.statisticalParity.mean).toBeLessThanOrEqual(0.6 * before);
  },
);
