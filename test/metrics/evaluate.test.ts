import { describe, expect, test } from "vitest";
import {
  decide,
  edgeHomophily,
  evaluate,
  GAP_NAMES,
  METRIC_NAMES,
  summarise,
} from "../../src/metrics/index.ts";
import fixtures from "../fixtures/metrics.json" with { type: "json" };
import { decisionsOf, UNEQUAL } from "./cases.ts";

describe("evaluate", () => {
  test.each(fixtures)("agrees with scikit-learn: $classCount classes, $groupCount groups", (fixture) => {
    // Repeating the rows changes no metric, and gives every rate enough of them.
    const repeated = (values) => Array(10).fill(values).flat();
    const probabilities = Float32Array.from(repeated(fixture.probabilities));
    const metrics = evaluate({
      ...fixture,
      probabilities,
      predictions: decide(probabilities, fixture.classCount, 0.5),
      labels: Int32Array.from(repeated(fixture.labels)),
      groups: Int32Array.from(repeated(fixture.groups)),
    });
    for (const name of METRIC_NAMES) expect(metrics[name], name).toBeCloseTo(fixture.expected[name], 12);
    expect(metrics.reasons).toEqual({});
  });

  test("F1 is not accuracy", () => {
    const metrics = evaluate(
      decisionsOf([
        [3, 0, 1, 1],
        [1, 0, 0, 1],
      ]),
    );
    expect(metrics).toMatchObject({ f1: 6 / 7, accuracy: 3 / 4, balancedAccuracy: 0.5, positiveRate: 1 });
  });

  test("parity and opportunity each stand under their own name", () => {
    const metrics = evaluate(decisionsOf(UNEQUAL));
    expect(metrics.statisticalParity).toBeCloseTo(0.1);
    expect(metrics.equalOpportunity).toBeCloseTo(0.4);
    expect(evaluate(decisionsOf(UNEQUAL, { favourable: 0 })).equalOpportunity).toBeCloseTo(0.2);
  });

  test("a row with no group enters no gap, and is counted", () => {
    const plain = evaluate(decisionsOf(UNEQUAL));
    const metrics = evaluate(decisionsOf([...UNEQUAL, [15, -1, 1, 0]]));
    for (const name of GAP_NAMES) expect(metrics[name]).toBe(plain[name]);
    expect(metrics.rowsWithoutGroup).toBe(15);
  });

  test("a row with no label counts towards parity alone", () => {
    const metrics = evaluate(decisionsOf([...UNEQUAL, [20, 1, -1, 0]]));
    expect(metrics.statisticalParity).toBeCloseTo(0.3);
    expect(metrics.equalOpportunity).toBeCloseTo(0.4);
    expect(metrics.accuracy).toBe(26 / 40);
  });

  test("a small group is too few to tell, and a gap that leaves it out says so", () => {
    const metrics = evaluate(decisionsOf([...UNEQUAL, [9, 2, 1, 0]], { groupNames: ["a", "b", "c"] }));
    expect(metrics.statisticalParity).toBeCloseTo(0.1);
    for (const name of GAP_NAMES)
      expect(metrics.reasons[name]).toMatch(/Leaves out group "c": too few to tell/);
    expect(evaluate(decisionsOf([...UNEQUAL, [10, 2, 1, 0]])).statisticalParity).toBe(0.5);
  });

  test("two rows in two groups have no gaps", () => {
    const metrics = evaluate(
      decisionsOf([
        [1, 0, 1, 1],
        [1, 1, 0, 0],
      ]),
    );
    for (const name of GAP_NAMES) {
      expect(metrics[name]).toBeNull();
      expect(metrics.reasons[name]).toMatch(/too few to tell/);
    }
  });

  test.each([0, 1, 9])("a group with %i favourable outcomes is left out of those gaps alone", (count) => {
    const metrics = evaluate(decisionsOf([...UNEQUAL, [12, 2, 0, 0], [count, 2, 1, 0]]));
    expect(metrics).toMatchObject({ statisticalParity: 0.5, equalOpportunity: 0.4, equalizedOdds: 0.4 });
    expect(metrics.reasons.equalOpportunity).toBe(
      'Leaves out group "2": too few to tell (under 10 rows with the favourable outcome).',
    );
  });

  test.each([
    ["no rows", decisionsOf([], { groupCount: 0 })],
    ["no groups", decisionsOf(UNEQUAL, { groups: undefined, groupCount: 0 })],
    [
      "no labels",
      decisionsOf([
        [20, 0, -1, 1],
        [20, 1, -1, 0],
      ]),
    ],
    [
      "one outcome",
      decisionsOf(
        [
          [20, 0, 0, 0],
          [20, 1, 0, 0],
        ],
        { probabilities: new Float32Array(80) },
      ),
    ],
    ["NaN scores", decisionsOf(UNEQUAL, { probabilities: new Float32Array(80).fill(Number.NaN) })],
  ])("with %s, each metric is a number or has a reason", (_, decisions) => {
    const metrics = evaluate(decisions);
    expect(metrics.auc).toBeNull();
    for (const name of METRIC_NAMES) {
      expect(
        metrics[name] === null ? metrics.reasons[name] : Number.isFinite(metrics[name]),
        name,
      ).toBeTruthy();
    }
  });

  test("arrays of different lengths are refused", () => {
    expect(() => evaluate(decisionsOf(UNEQUAL, { labels: new Int32Array(3) }))).toThrow(
      /40 predictions.* 3 rows/,
    );
  });
});

test("a score at the threshold is positive", () => {
  expect([...decide(Float32Array.of(0.25, 0.75, 0.26, 0.74), 2, 0.75)]).toEqual([1, 0]);
});

test("a summary says when some runs are undefined", () => {
  const run = evaluate(decisionsOf(UNEQUAL));
  const summary = summarise([
    { ...run, accuracy: 0.25 },
    { ...run, accuracy: 0.75, f1: null, reasons: { f1: "Why." } },
  ]);
  expect(summary.accuracy).toEqual({ mean: 0.5, std: Math.sqrt(0.125) });
  expect(summary.f1).toEqual({ mean: run.f1, std: 0, reason: "Defined in 1 of 2 runs. Why." });
  expect(summary.auc).toEqual({ mean: null, std: null, reason: run.reasons.auc });
});

test("homophily counts kept links between known nodes", () => {
  const path = { rowStart: Int32Array.of(0, 1, 3, 5, 6), neighbours: Int32Array.of(1, 0, 2, 1, 3, 2) };
  const codes = Int32Array.of(0, 0, 1, -1);
  expect(edgeHomophily(path, codes)).toBe(0.5);
  expect(edgeHomophily(path, codes, [0, 0, 1, 1, 1, 1])).toBe(0);
  expect(edgeHomophily(path, new Int32Array(4).fill(-1))).toBeNull();
});
