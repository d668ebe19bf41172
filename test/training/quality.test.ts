// The default recipe on real data, as the mean of 10 runs. Each figure is a floor or a ceiling, in percent.
import { expect, test } from "vitest";
import { loadDataset } from "../../src/data/datasets.ts";
import { train } from "../../src/study/train.ts";
import { dataDir } from "../support/real-data.ts";

test.skipIf(!dataDir).each([
  [
    "credit-small",
    { accuracy: 79.5, balancedAccuracy: 60, auc: 74.5 },
    { statisticalParity: 2.1, equalOpportunity: 1.5 },
  ],
  [
    "pokec-ba",
    { accuracy: 74, balancedAccuracy: 71, auc: 78.5 },
    { statisticalParity: 5, equalOpportunity: 6 },
  ],
  [
    "income",
    { accuracy: 84, balancedAccuracy: 69, auc: 88 },
    { statisticalParity: 7, equalOpportunity: 5.5 },
  ],
  ["german", { accuracy: 70, balancedAccuracy: 56, auc: 69 }, { statisticalParity: 7, equalOpportunity: 7 }],
])("%s", { timeout: 300_000 }, async (name, floors, ceilings) => {
  const { summary } = await train(await loadDataset(name, { dataDir }), { runs: 10 });
  for (const [metric, floor] of Object.entries(floors))
    expect(100 * summary[metric].mean, metric).toBeGreaterThanOrEqual(floor);
  for (const [metric, ceiling] of Object.entries(ceilings))
    expect(100 * summary[metric].mean, metric).toBeLessThanOrEqual(ceiling);
});
