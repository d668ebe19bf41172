import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pickRows } from "../../src/arrays.ts";
import { auditScores } from "../../src/audit/scores.ts";
import { Draws } from "../../src/draws.ts";
import {
  cutAboveMedian,
  cutAtShare,
  evaluate,
  groupMeanWeights,
  METRIC_NAMES,
} from "../../src/metrics/index.ts";
import { syntheticScores } from "../report/samples.ts";

const width = ({ low, high }) => high - low;

describe("row weights", () => {
  const scores = syntheticScores({ rows: 600 });
  const probabilities = Float32Array.from(scores.probabilities, (chance) => Math.round(chance * 20) / 20);
  const weights = Float32Array.from(scores.labels, (label, row) => (row % 4) + 2 * label);

  test("count as repeated rows do, in every metric", () => {
    const rows = Int32Array.from([...weights].flatMap((weight, row) => Array(weight).fill(row)));
    const repeated = evaluate({
      ...scores,
      probabilities: pickRows(probabilities, rows, 2),
      predictions: pickRows(scores.predictions, rows),
      labels: pickRows(scores.labels, rows),
      groups: pickRows(scores.groups, rows),
    });
    const weighted = evaluate({ ...scores, probabilities, weights });
    for (const name of METRIC_NAMES) expect(weighted[name], name).toBeCloseTo(repeated[name], 12);
  });

  test("buy no certainty by their scale, and lose some by their spread", () => {
    const plain = auditScores(scores);
    const scaled = auditScores({ ...scores, weights: weights.map(() => 1000) });
    const uneven = auditScores({ ...scores, weights: weights.map((_, row) => (row % 10 ? 1 : 50)) });
    expect(scaled.groups[0].rows).toBe(plain.groups[0].rows);
    for (const name of METRIC_NAMES) {
      expect(width(scaled.intervals[name]), name).toBeCloseTo(width(plain.intervals[name]), 6);
      expect(width(uneven.intervals[name]), name).toBeGreaterThan(1.5 * width(plain.intervals[name]));
    }
  });
});

describe("groups as probabilities", () => {
  /** Group 1 has the favourable outcome less often; true positive rates are 0.8 and 0.5, selection rates 0.56 and 0.26. */
  function estimated(rows, seed) {
    const draws = new Draws(seed);
    const people = Array.from({ length: rows }, () => {
      const chance = draws.uniform() ** 2;
      const minority = draws.uniform() < chance;
      const label = Number(draws.uniform() < (minority ? 0.4 : 0.6));
      const rate = (minority ? [0.1, 0.5] : [0.2, 0.8])[label];
      return { chance, label, prediction: Number(draws.uniform() < rate) };
    });
    return {
      memberships: Float32Array.from(people.flatMap(({ chance }) => [1 - chance, chance])),
      labels: Int32Array.from(people, ({ label }) => label),
      predictions: Int32Array.from(people, ({ prediction }) => prediction),
      ...{ classCount: 2, groupCount: 2, favourable: 1, classNames: ["0", "1"], groupNames: ["a", "b"] },
    };
  }

  test("give the whole gap, with intervals that hold it", () => {
    const truth = { statisticalParity: 0.3, equalOpportunity: 0.3, fourFifthsRatio: 0.26 / 0.56 };
    const audits = Array.from({ length: 100 }, (_, seed) => auditScores(estimated(2000, seed)));
    for (const [name, value] of Object.entries(truth)) {
      expect(
        audits.reduce((total, audit) => total + audit[name] / 100, 0),
        name,
      ).toBeCloseTo(value, 1);
      const hits = audits.filter(
        ({ intervals }) => intervals[name].low <= value && value <= intervals[name].high,
      );
      expect(hits.length, name).toBeGreaterThanOrEqual(91);
    }
    expect(width(audits[0].intervals.statisticalParity)).toBeLessThan(0.16);
  });

  test("of 0 and 1 give the figures of known groups", () => {
    const scores = syntheticScores({ rows: 600 });
    const groups = scores.groups.with(0, -1);
    const memberships = Float32Array.from(
      [...groups].flatMap((group) => scores.groupNames.map((_, code) => Number(code === group))),
    );
    const [known, given] = [
      evaluate({ ...scores, groups }),
      evaluate({ ...scores, groups: undefined, memberships }),
    ];
    for (const name of [...METRIC_NAMES, "rowsWithoutGroup"])
      expect(given[name], name).toBeCloseTo(known[name], 6);
  });

  test("that are the same for everyone tell nothing", () => {
    const input = estimated(500, 0);
    const memberships = input.memberships.map((_, index) => (index % 2 ? 0.3 : 0.7));
    expect(groupMeanWeights(memberships, 2)).toEqual([undefined, undefined]);
    expect(evaluate({ ...input, memberships }).statisticalParity).toBeNull();
  });
});

test("a cut passes the share nearest to the one asked for, and parts no tie", () => {
  const row = fc.record({ score: fc.integer({ min: -5, max: 5 }), weight: fc.integer({ min: 1, max: 4 }) });
  const property = fc.property(
    fc.array(row, { minLength: 1, maxLength: 30 }),
    fc.integer({ min: 1, max: 99 }),
    (rows, percent) => {
      const passing = (cut) =>
        rows.reduce((total, { score, weight }) => total + (score >= cut ? weight : 0), 0);
      const miss = (cut) => Math.abs(passing(cut) / passing(-9) - percent / 100);
      const [scores, weights] = ["score", "weight"].map((name) =>
        Float32Array.from(rows, (cells) => cells[name]),
      );
      const cuts = [...new Set(scores.toSorted())];
      const best = Math.min(...(cuts.length > 1 ? cuts.slice(1) : cuts).map(miss));
      expect(miss(cutAtShare(scores, percent / 100, weights))).toBeCloseTo(best, 12);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  [
    [1, 2, 3, 4],
    [3, 4],
  ],
  [[1, 2, 3], [3]],
  [[1, 2, 2, 2, 3], [3]],
  [[1, 2, 2], []],
])("of %j, %j are above the median", (scores, above) => {
  const cut = cutAboveMedian(Float64Array.from(scores));
  expect(scores.filter((score) => score >= cut)).toEqual(above);
});
