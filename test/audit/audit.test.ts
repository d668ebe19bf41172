import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { audit } from "../../src/audit/audit.ts";
import { InputError } from "../../src/errors.ts";
import { toCsv } from "../../src/storage/write-csv.ts";
import { writeReport } from "../../src/study/write-report.ts";
import { decisionsOf, UNEQUAL } from "../metrics/cases.ts";
import { scratchFolder } from "../support/scratch.ts";

const { groups, labels, predictions } = decisionsOf(UNEQUAL);
const people = Array.from(groups, (group, row) => ({
  id: `=p${row}`,
  gender: ["f", "m"][group],
  age: 20 + 10 * group + (row % 5),
  repaid: labels[row],
  outcome: ["bad", "good"][labels[row]],
  grade: labels[row] ? 2 + (row % 2) : row % 2,
  chance: predictions[row] ? 0.8 : 0.3,
  decision: predictions[row],
}));
const changed = (change) => people.map((person, row) => ({ ...person, ...change(person, row) }));
const usual = { data: people, label: "repaid", sensitive: "gender", score: "chance" };
const byDecision = { score: undefined, prediction: "decision" };
const EXPECTED = {
  accuracy: 0.65,
  statisticalParity: expect.closeTo(0.1),
  equalOpportunity: expect.closeTo(0.4),
  fourFifthsRatio: 0.8,
};

function save(rows) {
  const path = join(scratchFolder(), "table.csv");
  writeFileSync(path, toCsv(Object.keys(rows[0]), rows.map(Object.values)));
  return path;
}

describe("the same decisions give the same audit", () => {
  test.each([
    ["as scores", {}],
    ["as typed arrays", { data: { gender: groups, repaid: labels, decision: predictions }, ...byDecision }],
    [
      "as yes and no",
      { data: changed(({ decision }) => ({ decision: decision ? "Yes" : "no" })), ...byDecision },
    ],
    [
      "as words",
      {
        data: changed(({ decision }) => ({ decision: decision ? "good" : "bad" })),
        ...byDecision,
        label: "outcome",
        favourable: "good",
      },
    ],
    ["as 1 and 0 against words", { ...byDecision, label: "outcome", positive: "good" }],
    ["as 1 and 0 against merged grades", { ...byDecision, label: "grade", positive: [2, 3] }],
    [
      "as merged grades",
      {
        data: changed(({ decision }) => ({ decision: decision ? "2|3" : "0|1" })),
        ...byDecision,
        label: "grade",
        positive: [2, 3],
      },
    ],
    ["as points", { data: changed(({ chance }) => ({ chance: 1000 * chance })), threshold: 800 }],
    [
      "as the risk of the bad outcome",
      {
        data: changed(({ chance }) => ({ chance: 1 - chance })),
        label: "outcome",
        positive: "bad",
        favourable: "good",
      },
    ],
    ["with groups cut from a number", { sensitive: "age", cut: "age=25" }],
    [
      "under the default column names",
      {
        data: changed(({ chance, decision }) => ({ score: chance, prediction: decision })),
        score: undefined,
      },
    ],
  ])("%s", async (_, options) => {
    expect(await audit({ ...usual, ...options })).toMatchObject({
      ...EXPECTED,
      rows: 40,
      data: { warnings: [] },
    });
  });
});

describe("a predictions file", () => {
  const nodes = [...people, { ...people[0], id: "trained" }].map(({ id, gender, repaid }) => ({
    user: id,
    gender,
    repaid,
  }));
  const written = [
    ...people.map(({ id, chance }) => ({ id, split: "test", score: chance })),
    { id: "trained", split: "train", score: 0 },
  ];
  const joined = { label: "repaid", sensitive: "gender", id: "user" };

  test("is joined by id, and its test rows are audited", async () => {
    const options = { ...joined, data: save(written.toReversed()), nodes: save(nodes) };
    const result = await audit(options);
    expect(result).toMatchObject({ ...EXPECTED, rows: 40 });
    expect(result.hashes[options.data]).toBe(
      createHash("sha256").update(readFileSync(options.data)).digest("hex"),
    );
    expect((await audit({ ...options, rows: "all" })).rows).toBe(41);
    await expect(writeReport(result, options.nodes)).rejects.toThrow(/overwrite the input/);
  });

  test("is joined by row number only when its ids are all of them, in order", async () => {
    const numbered = written.map((row, id) => ({ ...row, id }));
    expect(await audit({ ...joined, id: undefined, data: numbered, nodes })).toMatchObject(EXPECTED);
    await expect(audit({ ...joined, id: undefined, data: numbered.slice(1), nodes })).rejects.toThrow(/`id`/);
  });

  test("may hold the outcomes while the node table holds the groups", async () => {
    const data = people.map(({ id, chance, outcome }) => ({ id, score: chance, outcome })).toReversed();
    expect(await audit({ ...joined, data, nodes, label: "outcome", positive: "good" })).toMatchObject(
      EXPECTED,
    );
  });

  test("with an unknown id is refused by line", async () => {
    await expect(audit({ ...joined, data: save(written), nodes: nodes.slice(1) })).rejects.toThrow(
      /line 2, column "id": the id "=p0" is not in/,
    );
  });
});

test.each(["0.7", "0.9040137221598461", "0.49999999999"])(
  "a score of %s in a file keeps every digit",
  async (score) => {
    const data = save(
      changed(({ decision }) => ({ chance: decision ? score : (Number(score) - 1e-12).toString() })),
    );
    expect(await audit({ ...usual, data, threshold: Number(score) })).toMatchObject(EXPECTED);
  },
);

test("without outcomes, only decisions are compared", async () => {
  const result = await audit({ ...usual, label: undefined });
  expect(result).toMatchObject({ ...EXPECTED, accuracy: null, equalOpportunity: null });
  expect(result.reasons.equalOpportunity).toBe("No row has a known outcome.");
  expect((await audit({ ...usual, label: undefined, favourable: 0 })).fourFifthsRatio).toBeCloseTo(10 / 12);
});

test("findings say when a gap cannot be told from zero, and when it can", async () => {
  expect((await audit(usual)).findings.join()).toMatch(
    /parity gap, 10.0 points [^)]*\), cannot be told from zero/,
  );
  const many = await audit({ ...usual, data: Array(50).fill(people).flat() });
  expect(many.findings.join()).toMatch(/parity gap, 10.0 points [^)]*\), is more than chance/);
});

test("a decision with no score is kept, and the scores are set aside", async () => {
  const data = changed((_, row) => (row === 0 ? { chance: "" } : {}));
  const result = await audit({ ...usual, data, prediction: "decision" });
  expect(result).toMatchObject({ ...EXPECTED, rows: 40, auc: null, acrossThresholds: [] });
  expect(result.data.warnings).toEqual([expect.stringMatching(/no score for 1 decision/)]);
});

test("one decision for everyone is not praised", async () => {
  const result = await audit({
    ...usual,
    ...byDecision,
    label: undefined,
    data: changed(() => ({ decision: "yes" })),
  });
  expect(result.findings.join()).toMatch(/Everyone .* say nothing of fairness/);
});

test("three classes take a score column each, matched by name", async () => {
  const data = changed((_, row) => ({
    kind: "abc"[row % 3],
    p_a: +(row % 3 === 0),
    p_b: +(row % 3 === 1),
    p_c: +(row % 3 === 2),
  }));
  const result = await audit({
    ...usual,
    data: [...data, ...data, ...data],
    label: "kind",
    favourable: "b",
    score: "p_c,p_a,p_b",
  });
  expect(result).toMatchObject({
    accuracy: 1,
    auc: 1,
    equalOpportunity: 0,
    favourable: "b",
    threshold: null,
  });
});

test.each([
  [changed((_, row) => (row < 2 ? { chance: null } : {})), /Left out 2 rows with no score/],
  [
    changed(({ chance }) => ({ chance: 1 - chance })).flatMap((person) => Array(9).fill(person)),
    /worse than chance/,
  ],
  [changed(() => ({ prediction: 1 })), /differ from the table's own/],
])("doubtful input gets a warning (%#)", async (data, warning) => {
  expect((await audit({ ...usual, data })).data.warnings).toEqual([expect.stringMatching(warning)]);
});

test.each([
  [{ label: "outcome" }, /"bad", "good". Which is good.*`favourable`/],
  [{ ...byDecision, label: "outcome", favourable: "good" }, /"0" is none of the outcomes.*`positive`/],
  [{ score: "age" }, /row 0, column "age": 20 is no probability.*`threshold`/],
  [{ threshold: 50 }, /`threshold: 50` is outside/],
  [{ score: "outcome" }, /"good" is not a number.*`prediction`/],
  [{ score: undefined }, /`score`.*`prediction`/],
  [{ label: "grade" }, /4 classes.*1 score column/],
  [{ prediction: "decision", threshold: 0.5 }, /Choose one/],
  [
    { prediction: "decision", data: changed(({ chance }) => ({ chance: 1 - chance })) },
    /not that outcome's score/,
  ],
  [{ data: changed(() => ({ split: "2024" })) }, /is no split.*`rows: "all"`/],
  [{ data: changed(() => ({ chance: "" })) }, /no score or decision in any row/],
  [{ sensitive: "race" }, /no column "race".*`nodes`/],
])("a mistake gets its cause and remedy (%#)", async (options, message) => {
  const error = await audit({ ...usual, ...options }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test("a label that names a harm is not taken to be favourable", async () => {
  const data = [0, 1, 1, 0].map((defaulted, row) => ({ defaulted, score: row / 4, group: row % 2 }));
  const options = { data, label: "defaulted", score: "score", sensitive: "group" };
  await expect(audit(options)).rejects.toThrow(/is "1" good.*`favourable: "0"`/);
  expect(await audit({ ...options, favourable: 0 })).toMatchObject({ favourable: "0" });
});

describe("our own predictions, with the flags of training", () => {
  const predicted = (yes, no) =>
    people.map(({ id, chance, decision }) => ({ id, score: chance, prediction: decision ? yes : no }));
  const joined = { nodes: people, id: "id", sensitive: "gender" };
  const { statisticalParity, fourFifthsRatio } = EXPECTED;

  test.each([
    ["merged classes", predicted("2|3", "0|1"), { positive: ["2", "3"] }, "2|3"],
    ["a label that was cut", predicted("650 and over", "under 650"), {}, "650 and over"],
    ["a table with decimal commas", predicted("1", "0"), { decimal: "," }, "1"],
  ])("need no more for %s", async (_, rows, options, positive) => {
    const result = await audit({ data: save(rows), ...joined, ...options });
    expect(result).toMatchObject({ positive, statisticalParity, fourFifthsRatio });
  });
});

test("the option decimal holds however many cells are in doubt", async () => {
  const rows = Array.from({ length: 1500 }, (_, row) => ({
    income: (20_001 + 10 * row).toLocaleString("de"),
    decision: row % 2,
  }));
  const options = { data: save(rows), prediction: "decision", sensitive: "income", cut: "income=25000" };
  const { groups } = await audit({ ...options, decimal: "," });
  expect(groups.map(({ name }) => name)).toEqual(["under 25000", "25000 and over"]);
});
