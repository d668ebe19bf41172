// A stated policy holds for people whom the model has never seen.
import { describe, expect, test } from "vitest";
import { Draws } from "../../src/draws.ts";
import { changed, people, ratesBy, shareOf, spreadOf, trained, UNMITIGATED } from "./support.ts";

/** Twenty regions, of which the odd ones are the minority's, and an age band that `b` gives away. */
function population(count, seed, options = {}) {
  const draws = new Draws(seed, "attributes");
  return changed(people(count, { seed, minority: 0.5, ...options }), ({ group, b }) => ({
    region: `region ${2 * draws.below(10) + +(group === "few")}`,
    band: b + draws.normal() > 0 ? "older" : "younger",
  }));
}

const FEATURES = { features: ["a", "b", "z", "p"] };
const [known, fresh] = [population(24_000, 1), population(60_000, 2)];

async function decisionsUnder(policy, sensitive, [from, to] = [known, fresh]) {
  const { model, policy: outcome } = await trained(from, policy, { ...FEATURES, sensitive });
  return { outcome, decisions: (await model.predict({ nodes: to })).decisions };
}

describe.each([[["group"]], [["region"]], [["group", "band"]]])(
  "on 60,000 fresh people, by %j",
  (sensitive) => {
    test("a gap holds within 2 points, and a share within 1.5", async () => {
      const { decisions } = await decisionsUnder({ approve: 0.3, maxParityGap: 0.08 }, sensitive);
      expect(Math.abs(shareOf(decisions) - 0.3)).toBeLessThan(0.015);
      for (const column of sensitive) expect(spreadOf(ratesBy(column, fresh, decisions))).toBeLessThan(0.1);
    });

    test("a ratio holds within 0.05", async () => {
      const { decisions } = await decisionsUnder({ minRatio: 0.8 }, sensitive);
      for (const rates of sensitive.map((column) => ratesBy(column, fresh, decisions)))
        expect(Math.min(...rates) / Math.max(...rates)).toBeGreaterThan(0.75);
    });
  },
);

test("a limit is met and not overshot, since that would cost skill", async () => {
  const { outcome, decisions } = await decisionsUnder({ maxParityGap: 0.1 }, "group");
  expect(outcome.met).toBe(true);
  expect(outcome.frontier[0].parity).toBeGreaterThan(0.3);
  expect(Math.abs(spreadOf(ratesBy("group", fresh, decisions)) - 0.1)).toBeLessThan(0.02);
  for (const { share } of outcome.frontier) expect(share).toBeCloseTo(outcome.frontier[0].share, 2);
});

test.each([
  ["maxOpportunityGap", [1]],
  ["maxOddsGap", [0, 1]],
])("%s binds the rates among people of one outcome", async (limit, outcomes) => {
  const { decisions } = await decisionsUnder({ [limit]: 0.04 }, "group");
  for (const outcome of outcomes)
    expect(spreadOf(ratesBy("group", fresh, decisions, ({ label }) => label === outcome))).toBeLessThan(0.06);
});

test("a minority's gap is the same when the majority goes by 19 names", async () => {
  const tables = [population(12_000, 3, { minority: 0.1 }), population(60_000, 4, { minority: 0.1 })];
  const gapWith = async (names) => {
    const renamed = changed(tables[0], ({ group }, row) => ({
      group: group === "few" ? group : `many ${row % names}`,
    }));
    const { decisions } = await decisionsUnder({}, "group", [renamed, tables[1]]);
    return spreadOf(ratesBy("group", tables[1], decisions));
  };
  expect(Math.abs((await gapWith(19)) - (await gapWith(1)))).toBeLessThan(0.03);
});

const small = people(6000);

test("the unmitigated model is kept if it meets the limits", async () => {
  const { policy, test: metrics, runs } = await trained(small, { maxParityGap: 0.6 });
  expect(policy).toMatchObject({ met: true, chosen: 0 });
  expect(metrics).toEqual(runs[0].unmitigated);
});

test("with no limit, the gaps shrink at the same share, and most of the skill stays", async () => {
  const { test: fair, runs } = await trained(small);
  const { unmitigated } = runs[0];
  expect(fair.statisticalParity).toBeLessThan(0.6 * unmitigated.statisticalParity);
  expect(fair.positiveRate).toBeCloseTo(unmitigated.positiveRate, 1);
  expect(fair.balancedAccuracy - 0.5).toBeGreaterThan(0.85 * (unmitigated.balancedAccuracy - 0.5));
});

test("limits that exclude each other are not met, and the nearest model is kept", async () => {
  const { policy, test: metrics } = await trained(small, { maxParityGap: 0.005, maxOddsGap: 0.005 });
  expect(policy.met).toBe(false);
  expect(policy.frontier[policy.chosen].parity).toBeLessThan(policy.frontier[0].parity / 2);
  expect(metrics.balancedAccuracy).toBeGreaterThan(0.55);
});

test.each([-7.5, -5.2, 3.6, 5.3])(
  "a rare outcome (offset %d) still gets useful decisions",
  async (offset) => {
    const nodes = people(20_000, { offset });
    const outcomeShare = shareOf(nodes.map(({ label }) => label));
    const rare = Math.min(outcomeShare, 1 - outcomeShare);
    const { test: metrics } = await trained(nodes);
    expect(rare).toBeLessThan(0.11);
    expect(Math.abs(metrics.positiveRate - outcomeShare)).toBeLessThan(rare / 2);
    expect(metrics.balancedAccuracy).toBeGreaterThan(0.55);
  },
);

test("a threshold, and costs in the same ratio, set the share that mitigation then holds", async () => {
  const plain = await trained(small, { ...UNMITIGATED, threshold: 0.75 });
  const fair = await trained(small, { maxParityGap: 0.03, falseApprovalCost: 3, falseDenialCost: 1 });
  expect([...plain.predictions.decisions]).toEqual(
    [...plain.predictions.scores].map((score) => +(score >= 0.75)),
  );
  expect(Math.abs(shareOf(fair.predictions.decisions) - shareOf(plain.predictions.decisions))).toBeLessThan(
    0.015,
  );
  expect(fair.test.statisticalParity).toBeLessThan(plain.test.statisticalParity / 2);
});

test("a limit works with many classes", async () => {
  const graded = changed(known, ({ a, label }) => ({ label: label ? "high" : a > -0.7 ? "middle" : "low" }));
  const roles = { ...FEATURES, favourable: "high" };
  const { test: metrics, runs } = await trained(graded, { maxParityGap: 0.05, approve: 0.3 }, roles);
  expect(runs[0].unmitigated.statisticalParity).toBeGreaterThan(0.2);
  expect(metrics.statisticalParity).toBeLessThan(0.08);
  expect(metrics.auc).toBeGreaterThan(0.8);
});

test("groups given as probabilities bind the true groups", async () => {
  const draws = new Draws(5, "surnames");
  // A surname is the commoner one of its bearer's group four times in five.
  const nodes = changed(known, ({ group }) => {
    const few = draws.uniform() < 0.8 === (group === "few") ? 0.8 : 0.2;
    return { few, many: 1 - few };
  });
  const roles = { ...FEATURES, sensitive: undefined, groupProbabilities: ["few", "many"] };
  const { model } = await trained(nodes, { maxParityGap: 0.05 }, roles);
  const { decisions } = await model.predict({ nodes: fresh });
  expect(spreadOf(ratesBy("group", fresh, decisions))).toBeLessThan(0.08);
});

test("weights undo a biased sample, in the share and in the limit", async () => {
  const sample = known.filter(({ label }, row) => label === 1 || (row >> 2) % 4 === 0);
  const nodes = changed(sample, ({ label }) => ({ stands: label === 1 ? 1 : 4 }));
  const { model } = await trained(
    nodes,
    { approve: 0.4, maxParityGap: 0.05 },
    { ...FEATURES, weight: "stands" },
  );
  const { decisions } = await model.predict({ nodes: fresh });
  expect(Math.abs(shareOf(decisions) - 0.4)).toBeLessThan(0.02);
  expect(spreadOf(ratesBy("group", fresh, decisions))).toBeLessThan(0.08);
});
