import { describe, expect, test } from "vitest";
import { auditScores } from "../../src/audit/scores.ts";
import { evaluate, METRIC_NAMES, pairedDifference, tradeOffFront } from "../../src/metrics/index.ts";
import { rateWithInterval } from "../../src/metrics/intervals.ts";
import { simultaneousQuantile } from "../../src/metrics/quantiles.ts";
import { syntheticScores } from "../report/samples.ts";
import { decisionsOf, UNEQUAL } from "./cases.ts";

const auditOf = (blocks, overrides) =>
  auditScores({ ...decisionsOf(blocks, overrides), classNames: ["no", "yes"], groupNames: ["a", "b", "c"] });
const width = ({ low, high }) => high - low;
const near = (value) => expect.closeTo(value, 4);

describe("intervals", () => {
  test("agree with Newcombe's worked examples (Statistics in Medicine 17, 1998)", () => {
    expect(rateWithInterval({ count: 81, of: 263 })).toMatchObject({ low: near(0.2553), high: near(0.3662) });
    const { intervals } = auditOf([
      [56, 0, 1, 1],
      [14, 0, 1, 0],
      [48, 1, 1, 1],
      [32, 1, 1, 0],
    ]);
    expect(intervals.statisticalParity).toEqual({ low: near(0.0524), high: near(0.3339) });
  });

  test.each([
    [3, 3.314],
    [5, 3.858],
    [20, 5.012],
  ])("widen for %i groups by Tukey's tabled range", (groups, range) => {
    expect(simultaneousQuantile(groups, 0.95) * Math.SQRT2).toBeCloseTo(range, 2);
  });

  test("widen as a group shrinks", () => {
    const [large, small] = [500, 10].map((size) =>
      auditOf([
        [600, 0, 1, 1],
        [400, 0, 1, 0],
        [size, 1, 1, 1],
        [size, 1, 1, 0],
      ]),
    );
    for (const name of ["statisticalParity", "equalOpportunity", "fourFifthsRatio"]) {
      expect(width(small.intervals[name]), name).toBeGreaterThan(2 * width(large.intervals[name]));
    }
    expect(large.intervals.statisticalParity.low).toBeGreaterThan(0);
    expect(small.intervals.statisticalParity.low).toBe(0);
  });

  test("repeat with the seed", () => {
    const scores = syntheticScores({ rows: 300 });
    expect(auditScores(scores, 3)).toEqual(auditScores(scores, 3));
    expect(auditScores(scores, 4).intervals).not.toEqual(auditScores(scores, 3).intervals);
  });

  // Without bias the true gaps are 0, so this also counts false alarms.
  test.each([
    [2, 0],
    [2, 0.8],
    [5, 0],
  ])("hold the truth about 95% of the time: %i groups, bias %d", (groupCount, bias) => {
    const groupNames = [..."abcde"].slice(0, groupCount);
    const truth = { ...auditScores(syntheticScores({ rows: 200_000, groupNames, bias, seed: 0 })) };
    if (bias === 0)
      Object.assign(truth, {
        statisticalParity: 0,
        equalOpportunity: 0,
        equalizedOdds: 0,
        fourFifthsRatio: 1,
      });
    const audits = Array.from({ length: 100 }, (_, seed) =>
      auditScores(syntheticScores({ rows: 800, groupNames, bias, seed: seed + 1 })),
    );
    for (const name of [...METRIC_NAMES, "fourFifthsRatio"]) {
      const hits = audits.filter(
        ({ intervals }) => intervals[name].low <= truth[name] && truth[name] <= intervals[name].high,
      );
      expect(hits.length, name).toBeGreaterThanOrEqual(89);
    }
  });

  test("leave doubt about a flawless sample", () => {
    const scores = Float32Array.from({ length: 40 }, (_, index) => Number(index < 20 === (index % 2 === 1)));
    const { intervals, auc } = auditOf(
      [
        [10, 0, 1, 1],
        [10, 1, 0, 0],
      ],
      { probabilities: scores },
    );
    expect(auc).toBe(1);
    for (const name of ["accuracy", "balancedAccuracy", "auc", "f1"])
      expect(intervals[name].low, name).toBeLessThan(0.95);
  });
});

test("repayment coded as 1 and default coded as 1 give the same audit", () => {
  const repaid = auditOf(UNEQUAL);
  const defaulted = auditOf(
    UNEQUAL.map(([count, group, label, prediction]) => [count, group, 1 - label, 1 - prediction]),
    { favourable: 0 },
  );
  expect(repaid.fourFifthsRatio).toBe(0.8);
  for (const name of ["equalOpportunity", "fourFifthsRatio"])
    expect(defaulted[name], name).toEqual(repaid[name]);
  // True and false positive rates alone follow the coding.
  const { truePositiveRate, falsePositiveRate, ...rest } = repaid.groups[1];
  expect(defaulted.groups[1]).toMatchObject(rest);
  expect(defaulted.groups[1].truePositiveRate.value).toBeCloseTo(1 - falsePositiveRate.value);
  expect(defaulted.groups[1].falsePositiveRate.value).toBeCloseTo(1 - truePositiveRate.value);
});

test("a ratio of exactly four fifths is not rounded below it", () => {
  expect(
    auditOf([
      [12, 0, 1, 1],
      [8, 0, 1, 0],
      [15, 1, 1, 1],
      [5, 1, 1, 0],
    ]).fourFifthsRatio,
  ).toBe(0.8);
});

test("rows with no group change no group's figures, and a small group has none", () => {
  const result = auditOf([...UNEQUAL, [15, -1, 1, 0], [3, 2, 1, 1]]);
  expect(result).toMatchObject({ rows: 58, rowsWithoutGroup: 15, fourFifthsRatio: 0.8 });
  expect(result.groups.slice(0, 2)).toEqual(auditOf(UNEQUAL).groups);
  expect(result.groups[2]).toMatchObject({
    rows: 3,
    tooFew: true,
    favourableRate: null,
    truePositiveRate: null,
  });
  expect(result.reasons.fourFifthsRatio).toMatch(/Leaves out group "c"/);
});

test("calibration and the thresholds match values worked out on paper", () => {
  const blocks = [
    [5, 0, 1, 1],
    [5, 0, 0, 1],
    [10, 0, 0, 0],
    [10, 1, 1, 1],
  ];
  const scores = [...Array(10).fill(0.75), ...Array(10).fill(0.25), ...Array(10).fill(1)];
  const result = auditOf(blocks, {
    probabilities: Float32Array.from(scores.flatMap((score) => [1 - score, score])),
  });
  expect(result.groups[0].calibration).toMatchObject({
    predicted: 0.5,
    observed: { value: 0.25 },
    error: 0.25,
  });
  expect(result.groups[1].calibration).toMatchObject({ predicted: 1, error: 0 });
  const gapAt = (cut) => result.acrossThresholds.find(({ threshold }) => threshold === cut).statisticalParity;
  expect([0.2, 0.5, 0.8].map(gapAt)).toEqual([0, 0.5, 1]);
});

test.each([
  [3, 4.3027],
  [7, 2.4469],
  [31, 2.0423],
])("a paired difference over %i runs uses Student's t", (count, quantile) => {
  const base = evaluate(decisionsOf(UNEQUAL));
  const reference = Array.from({ length: count }, (_, run) => ({ ...base, auc: run / 100 }));
  const runs = reference.map((run, index) => ({ ...run, auc: run.auc + (index === 0 ? 0.1 * count : 0) }));
  // One difference of n/10 among zeros has a mean, and a standard error, of 1/10.
  const { mean, interval } = pairedDifference(runs, reference, "auc");
  expect(mean).toBeCloseTo(0.1);
  expect((interval.high - mean) / 0.1).toBeCloseTo(quantile, 2);
});

test("the front keeps only unbeaten points", () => {
  const points = [
    [3, 8],
    [1, 5],
    [2, 4],
    [1, 6],
    [4, 8],
  ].map(([gap, utility]) => ({ gap, utility }));
  expect(tradeOffFront(points)).toEqual([points[3], points[0]]);
});
