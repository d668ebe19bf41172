// Tables on which an audit could give the wrong verdict, and what audits in practice must show.
import { describe, expect, test } from "vitest";
import { audit } from "../../src/audit/audit.ts";
import { formatAudit, renderReport } from "../../src/report/index.ts";
import { auditReport } from "../../src/study/write-report.ts";

/** Rows from `[count, ...cells]` blocks. */
const tableOf = (header, blocks) =>
  blocks.flatMap(([count, ...cells]) =>
    Array(count).fill(Object.fromEntries(header.split(",").map((name, index) => [name, cells[index]]))),
  );
/** Rows from `[hired, of, ...cells]` blocks. */
const hires = (header, blocks) =>
  tableOf(
    `hired,${header}`,
    blocks.flatMap(([hired, of, ...cells]) => [
      [hired, 1, ...cells],
      [of - hired, 0, ...cells],
    ]),
  );
const byName = ({ groups }, field) =>
  Object.fromEntries(groups.map((group) => [group.name, group[field]?.value ?? null]));
const near = (value) => expect.closeTo(value, 6);
const textOf = async (result) => formatAudit(result) + (await renderReport(auditReport(result)));

describe("a word that could be a group or the lack of one", () => {
  test("is asked about, and left out when told", async () => {
    const data = hires("sex", [
      [30, 60, "Female"],
      [30, 60, "Male"],
      [6, 60, "Unknown"],
    ]);
    const options = { data, prediction: "hired", sensitive: "sex" };
    await expect(audit(options)).rejects.toThrow(/"Unknown".*`noGroup/);
    expect(await audit({ ...options, noGroup: "Unknown" })).toMatchObject({
      fourFifthsRatio: 1,
      rowsWithoutGroup: 60,
    });
  });

  test("is asked about, and kept when told", async () => {
    const data = hires("region", [
      [10, 60, "NA"],
      [30, 60, "EU"],
      [30, 60, "APAC"],
    ]);
    const options = { data, prediction: "hired", sensitive: "region" };
    await expect(audit(options)).rejects.toThrow(/"NA".*`noGroup/);
    expect((await audit({ ...options, noGroup: "none" })).fourFifthsRatio).toBeCloseTo(1 / 3);
  });
});

test.each([0, 1])("a group with %i favourable outcomes does not decide equal opportunity", async (count) => {
  const data = tableOf("group,y,prediction", [
    [45, "a", 1, 1],
    [5, "a", 1, 0],
    [50, "a", 0, 0],
    [15, "b", 1, 1],
    [35, "b", 1, 0],
    [50, "b", 0, 0],
    [count, "c", 1, 0],
    [12 - count, "c", 0, 0],
  ]);
  const result = await audit({ data, label: "y", favourable: 1, sensitive: "group" });
  expect(result.equalOpportunity).toBeCloseTo(0.6);
  expect(result.findings.join()).toMatch(/opportunity gap, 60.0 points.*It leaves out "group c"/);
});

test("false positives are of the positive class, and opportunity is of the favourable one", async () => {
  const data = tableOf("group,reoffended,flagged", [
    [20, "red", 0, 1],
    [20, "red", 0, 0],
    [36, "red", 1, 1],
    [4, "red", 1, 0],
    [4, "blue", 0, 1],
    [36, "blue", 0, 0],
    [20, "blue", 1, 1],
    [20, "blue", 1, 0],
  ]);
  const result = await audit({
    data,
    label: "reoffended",
    prediction: "flagged",
    sensitive: "group",
    positive: 1,
    favourable: 0,
  });
  expect(byName(result, "falsePositiveRate")).toEqual({ red: 0.5, blue: 0.1 });
  expect(byName(result, "truePositiveRate")).toEqual({ red: 0.9, blue: 0.5 });
  expect(byName(result, "opportunityRate")).toEqual({ red: 0.5, blue: 0.9 });
  expect(result.fourFifthsRatio).toBeCloseTo(3 / 7);
});

test.each([
  ["credit_risk", 1, 2],
  ["Attrition", "No", "Yes"],
  ["charged_off", 0, 1],
  ["bad_loan", 0, 1],
  ["Ausfall", 0, 1],
])("which value of %s is favourable is asked, not guessed", async (column, good, bad) => {
  const data = tableOf(`sex,${column}`, [
    [36, "F", good],
    [4, "F", bad],
    [24, "M", good],
    [16, "M", bad],
  ]);
  const options = { data, prediction: column, sensitive: "sex" };
  await expect(audit(options)).rejects.toThrow(/good for the person.*`favourable/);
  await expect(audit({ ...options, label: column })).rejects.toThrow(/good for the person.*`favourable/);
  expect((await audit({ ...options, favourable: good })).fourFifthsRatio).toBeCloseTo(2 / 3);
});

describe("several models in one table", () => {
  const data = [1, 2].flatMap((model) =>
    hires(
      "group",
      model === 1
        ? [
            [30, 40, "a"],
            [10, 40, "b"],
          ]
        : [
            [10, 40, "a"],
            [30, 40, "b"],
          ],
    ).map(({ hired, group }, entity) => ({ entity_id: entity, model_id: model, score: hired, group })),
  );
  const options = { data, score: "score", sensitive: "group" };
  const nodes = data.slice(0, 80).map(({ entity_id, group }) => ({ entity_id, group }));

  test.each([
    [{}, /"model_id" has 2 values.*`by: "model_id"`/],
    [{ id: "entity_id" }, /row 80.*the id "0" is also on row 0.*`by`/],
    [{ id: "entity_id", nodes }, /the id "0" is also on row 0.*`by`/],
    [{ id: "entity_id", by: "group" }, /is also on/],
  ])("are not pooled (%#)", (more, message) =>
    expect(audit({ ...options, ...more })).rejects.toThrow(message),
  );

  test.each([{}, { id: "entity_id" }, { id: "entity_id", nodes }])(
    "are audited one by one (%#)",
    async (more) => {
      const result = await audit({ ...options, ...more, by: "model_id" });
      expect(result).toMatchObject({
        statisticalParity: null,
        rows: 160,
        strata: [
          { value: "1", statisticalParity: 0.5, reference: "a" },
          { value: "2", statisticalParity: 0.5, reference: "b" },
        ],
      });
      expect(result.findings.join()).toMatch(
        /short of four fifths of the highest in "model_id 1", "model_id 2"/,
      );
      expect(await textOf(result)).not.toMatch(/NaN|undefined|\bnull\b/);
    },
  );

  test("are pooled when the user says so", async () => {
    expect((await audit({ ...options, by: "none" })).statisticalParity).toBe(0);
  });
});

describe("bands of risk", () => {
  const data = tableOf("group,band,rearrested", [
    [20, "a", "Low", 0],
    [10, "a", "Medium", 1],
    [10, "a", "High", 1],
    [10, "b", "Low", 0],
    [10, "b", "Medium", 0],
    [20, "b", "High", 1],
  ]);
  const options = { data, prediction: "band", label: "rearrested", favourable: 0, sensitive: "group" };
  const positiveDecisions = "medium,High";

  test("are audited against outcomes once the positive ones are named", async () => {
    await expect(audit(options)).rejects.toThrow(/`positiveDecisions`/);
    await expect(audit({ ...options, positiveDecisions: "Hihg" })).rejects.toThrow(/no value "Hihg"/);
    const result = await audit({ ...options, positiveDecisions });
    expect(result).toMatchObject({ accuracy: 70 / 80, fourFifthsRatio: 0.5 });
    expect(byName(result, "falsePositiveRate")).toEqual({ a: 0, b: 0.5 });
  });

  test("are not taken for good without outcomes", async () => {
    const alone = { ...options, label: undefined, positiveDecisions };
    await expect(audit({ ...alone, favourable: undefined })).rejects.toThrow(/good for the person/);
    expect((await audit({ ...alone, favourable: "Low" })).fourFifthsRatio).toBe(0.5);
  });
});

describe("the tables of a hiring audit", () => {
  const data = hires("sex,race", [
    [120, 200, "Male", "White, not Hispanic"],
    [100, 200, "Female", "White, not Hispanic"],
    [140, 200, "Male", "Asian"],
    [60, 200, "Female", "Asian"],
    [1, 12, "Female", "Pacific Islander"],
    [0, 4, "Male", "Two or more"],
    [10, 30, "", "Asian"],
    [4, 8, "Male", ""],
  ]);
  const options = { data, prediction: "hired", sensitive: "sex,race", minGroupShare: 0.02 };

  test("give each attribute and their intersections, with unknowns counted and small groups listed", async () => {
    const result = await audit(options);
    const [sex, race] = result.attributes;
    expect([sex, race, result].map((view) => view.rowsWithoutGroup)).toEqual([30, 8, 38]);
    expect(byName(sex, "impactRatio")).toEqual({ Male: 1, Female: near(161 / 264) });
    expect(byName(race, "impactRatio")).toEqual({
      "White, not Hispanic": 1,
      Asian: near(210 / 430 / 0.55),
      "Pacific Islander": null,
      "Two or more": null,
    });
    expect(result).toMatchObject({ reference: "sex Male & race Asian", fourFifthsRatio: near(3 / 7) });
    expect(result.findings.slice(1)).toEqual([
      expect.stringMatching(/^By sex: .* 61.0% .*falls short.*Left out: 30 rows with no group/),
      expect.stringMatching(/^By race: .*Left out: 2 small groups and 8 rows/),
      expect.stringMatching(/^By sex & race: .* 42.9% for "sex Female & race Asian"/),
    ]);
    const text = formatAudit(result);
    expect(text).toMatch(/^Female & Asian +200 +60 +30.0 \(.*\) +42.9 /m);
    expect(text).toMatch(/^Pacific Islander +12 +1 +8.3 \(.*\) +left out$/m);
    expect(text).toMatch(/^Two or more +4 .*too few to tell +left out$/m);
    expect(text).toMatch(/^\(not known\) +38 /m);
    expect((await audit({ ...options, minGroupShare: undefined })).fourFifthsRatio).toBeCloseTo(1 / 12 / 0.7);
  });

  test("measure against named groups", async () => {
    const result = await audit({ ...options, reference: "White, not Hispanic,sex=female" });
    expect(byName(result.attributes[0], "impactRatio")).toEqual({ Male: near(264 / 161), Female: 1 });
    expect(byName(result, "impactRatio")["sex Male & race Asian"]).toBeCloseTo(1.4);
    expect(result.fourFifthsRatio).toBeCloseTo(3 / 7);
    await expect(audit({ ...options, reference: "Whte" })).rejects.toThrow(/is no group. Choose among/);
    await expect(audit({ ...options, reference: "Male,Female" })).rejects.toThrow(/second reference/);
    expect((await audit({ ...options, reference: "Two or more" })).data.warnings).toEqual([
      expect.stringMatching(/no impact ratios against "race Two or more"/),
    ]);
  });
});

describe("a threshold by rank", () => {
  const data = Array.from({ length: 100 }, (_, row) => ({
    points: row + 1,
    group: row >= 80 || row % 2 ? "a" : "b",
    site: row < 60 ? "north" : "south",
    weight: row >= 90 ? 4 : 1,
  }));
  const options = { data, score: "points", sensitive: "group" };

  test.each([
    [{ threshold: "median" }, 50.5],
    [{ top: 0.3 }, 70.5],
    [{ top: 30 }, 70.5],
    [{ top: 40, weight: "weight" }, 90.5],
  ])("%j cuts at %d", async (more, threshold) => {
    expect(await audit({ ...options, ...more })).toMatchObject({ threshold, data: { warnings: [] } });
  });

  test("gives scoring rates at the median, and is found anew in each stratum", async () => {
    expect(formatAudit(await audit({ ...options, threshold: "median" }))).toMatch(
      /Scoring rate[\s\S]*\nb +40 +15 +37.5/,
    );
    const { strata } = await audit({ ...options, threshold: "median", by: "site" });
    expect(strata.map(({ threshold }) => threshold)).toEqual([30.5, 80.5]);
  });

  test("is not found for a stratum of a few people", async () => {
    const few = data.map((row, index) => (index < 3 ? { ...row, site: ["", "east", "east"][index] } : row));
    const result = await audit({ ...options, data: few, top: 0.5, by: "site" });
    expect(result.strata.map(({ value }) => value)).toEqual(["north", "south"]);
    expect(result.data.warnings).toEqual([expect.stringMatching(/Left out 3 rows whose "site"/)]);
  });

  test("says when ties move the share", async () => {
    const tied = data.map((row) => ({ ...row, points: Math.ceil(row.points / 25) }));
    const result = await audit({ ...options, data: tied, top: 0.3 });
    expect(result.data.warnings).toEqual([expect.stringMatching(/25.0% are positive, and not 30.0%/)]);
  });
});

test("weights and probabilities are read from the table of people, whatever its order", async () => {
  const people = tableOf("hired,weight,p_a,p_b", [
    [35, 1, 2, 0.9, 0.1],
    [30, 0, 1, 0.9, 0.1],
    [15, 1, 2, 0.1, 0.9],
    [70, 0, 1, 0.1, 0.9],
  ]).map((person, id) => ({ ...person, id }));
  const data = people.map(({ id, hired }) => ({ id, prediction: hired })).toReversed();
  const result = await audit({
    data,
    nodes: people,
    id: "id",
    weight: "weight",
    groupProbabilities: "p_a,p_b",
  });
  // Rates of 70% and 30% at probabilities of 0.9 and 0.1 lie on the line from 75% to 25%.
  expect(byName(result, "favourableRate")).toEqual({ p_a: near(0.75), p_b: near(0.25) });
  expect(result.intervals.statisticalParity.low).toBeLessThan(0.35);
});

test("the odds gap gets no verdict that seems to deny the opportunity gap's", async () => {
  const data = tableOf("group,repaid,prediction", [
    [16, "a", 1, 1],
    [4, "a", 1, 0],
    [300, "a", 0, 1],
    [700, "a", 0, 0],
    [12, "b", 1, 1],
    [8, "b", 1, 0],
    [200, "b", 0, 1],
    [800, "b", 0, 0],
  ]);
  const findings = (await audit({ data, label: "repaid", sensitive: "group" })).findings.join(" ");
  expect(findings).toMatch(/opportunity gap, 20.0 points \([^)]*\), cannot be told from zero/);
  expect(findings).toMatch(/other outcome, 10.0 points \([^)]*\), is more than chance/);
  expect(findings).toMatch(/odds gap is the larger of the two, 20.0 points\./);
});

describe("decisions no better than a constant model's", () => {
  const decided = (right, wrong, [approved, denied]) =>
    tableOf(
      "sex,repaid,prediction",
      [0, 1].flatMap((sex) => [
        [right, sex, 1, 1],
        [wrong, sex, 1, 0],
        [approved, sex, 0, 1],
        [denied, sex, 0, 0],
      ]),
    );
  const auditOf = (data, label) => audit({ data, label, sensitive: "sex" });
  const PRAISE = /meets the four|At or above four/;

  test.each([
    ["one decision", decided(900, 0, [100, 0]), "repaid"],
    ["nearly one decision", decided(9000, 10, [980, 20]), "repaid"],
    ["nearly one decision, with no outcomes", decided(9000, 10, [980, 20]), undefined],
    ["coin tosses", decided(500, 500, [490, 510]), "repaid"],
  ])("are called that first, and never fair: %s", async (_, data, label) => {
    const result = await auditOf(data, label);
    expect(result.findings[0]).toMatch(/no better than a constant model/);
    expect(await textOf(result)).not.toMatch(PRAISE);
  });

  test("are told from useful ones, whose groups stand under their column's name", async () => {
    const result = await auditOf(decided(800, 200, [300, 700]), "repaid");
    expect(result.noBetterThanConstant).toBe(false);
    expect(await textOf(result)).toMatch(PRAISE);
    expect(result.findings.join()).toMatch(/55.0% of "sex 0" and 55.0% of "sex 1"/);
  });
});

test("a group whose scores promise too much is among the findings", async () => {
  const data = tableOf("sex,repaid,score", [
    [80, "f", 1, 0.8],
    [20, "f", 0, 0.8],
    [50, "m", 1, 0.8],
    [50, "m", 0, 0.8],
  ]);
  const { findings } = await audit({ data, label: "repaid", sensitive: "sex" });
  expect(findings.join()).toMatch(/in 1 of 2 groups. They predict, for "sex m", 80.0% where 50.0% had it/);
});
