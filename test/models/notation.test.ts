// A model reads a doubtful number or date as its training table wrote them.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createGraph, loadGraph } from "../../src/data/load.ts";
import { Model } from "../../src/model/model.ts";
import { decodeModel } from "../../src/model/model-file.ts";
import { decodeSafetensors } from "../../src/storage/safetensors.ts";
import { pretrain } from "../../src/study/pretrain.ts";
import { train } from "../../src/study/train.ts";
import { range } from "../support/matrices.ts";
import { scratchFolder } from "../support/scratch.ts";
import { QUICK, ROLES } from "./support.ts";

const people = (count) =>
  range(count).map((row) => ({
    id: `p${row}`,
    income: 20_001 + 37 * row,
    debt: 10.5 + (row % 17),
    joined: new Date(Date.UTC(2020, row % 12, 1 + (row % 28))).toISOString().slice(0, 10),
    group: row % 2 ? "a" : "b",
    repaid: +(row % 5 > 1 || row > 0.7 * count),
  }));

const written = (locale, dates) => (row) => {
  const [year, month, day] = row.joined.split("-");
  const joined = dates === "day-first" ? `${day}/${month}/${year}` : `${month}/${day}/${year}`;
  return { ...row, income: row.income.toLocaleString(locale), debt: row.debt.toLocaleString(locale), joined };
};
const german = written("de", "day-first");
const american = written("en-US", "month-first");

function fileOf(rows, separator) {
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)];
  const cell = (value) => (String(value).includes(separator) ? `"${value}"` : value);
  const path = join(scratchFolder(), "people.csv");
  writeFileSync(path, lines.map((line) => line.map(cell).join(separator)).join("\n"));
  return path;
}

const READING = { ...ROLES, neighbours: 0 };

async function modelOf(nodes, reading = {}, options = {}) {
  const graph = await (typeof nodes === "string" ? loadGraph : createGraph)({
    nodes,
    ...READING,
    ...reading,
  });
  const { model, predictions } = await train(graph, { ...QUICK, method: "adapter", ...options });
  return {
    model: new Model(decodeModel(decodeSafetensors(model.toBytes(), "m"), "m")),
    scores: predictions.scores,
  };
}

const known = people(200);
// Nothing in it shows the decimal mark or the order of the date.
const applicant = { id: "new", income: 24_615, debt: 12, joined: "2020-04-03" };
const scoreOf = async (model, nodes) => (await model.predict({ nodes })).scores[0];

describe.each([
  ["German", german, american],
  ["American", american, german],
])("a model of a %s table", async (_, atHome, abroad) => {
  const { model } = await modelOf(known.map(atHome));
  const expected = await scoreOf(model, [applicant]);
  const context = await model.context({ nodes: known.map(atHome) });

  test("tells the two readings apart", async () => {
    expect(await scoreOf(model, [{ ...applicant, income: 24.615 }])).not.toBe(expected);
    expect(await scoreOf(model, [{ ...applicant, joined: "2020-03-04" }])).not.toBe(expected);
  });

  test.each([";", "\t", ","])(
    "reads one doubtful row with separator %j as in training",
    async (separator) => {
      expect(await scoreOf(model, fileOf([atHome(applicant)], separator))).toBe(expected);
    },
  );

  test("scores that row alike on its own", () => {
    expect(context.score(atHome(applicant)).score).toBe(context.score(applicant).score);
  });

  test("follows a table that proves another notation", async () => {
    const telling = { ...applicant, id: "other", debt: 12.5, joined: "2020-04-25" };
    expect(await scoreOf(model, fileOf([applicant, telling].map(abroad), ";"))).toBe(expected);
    const row = { ...applicant, debt: 12.5 };
    expect(context.score({ ...abroad(row), joined: row.joined }).score).toBe(context.score(row).score);
  });

  test("refuses a lone date in the other order", () => {
    const row = { ...applicant, joined: abroad({ ...applicant, joined: "2020-04-25" }).joined };
    expect(() => context.score(row)).toThrow(/"joined": .* is not \w+-first/);
  });
});

test("a model of plain numbers does not guess at a separator that it never saw", async () => {
  const { model } = await modelOf(fileOf(known, ","));
  const row = { ...applicant, debt: "1,234" };
  await expect(model.predict({ nodes: fileOf([row], ";") })).rejects.toThrow(/could be 1234 or 1.234/);
  const context = await model.context({ nodes: known });
  expect(() => context.score(row)).toThrow(/could be 1234 or 1.234. Give it as a number/);
});

test("numbers are refused where training had dates, and dates where it had numbers", async () => {
  const { model } = await modelOf(known);
  const context = await model.context({ nodes: known });
  for (const [change, refusal] of [
    [{ joined: 43_924 }, /"joined" holds numbers, and in training it held dates/],
    [{ debt: "2020-04-03" }, /"debt" holds dates, and in training it held numbers/],
  ]) {
    await expect(model.predict({ nodes: fileOf([{ ...applicant, ...change }], ",") })).rejects.toThrow(
      refusal,
    );
    expect(() => context.score({ ...applicant, ...change })).toThrow(refusal);
  }
  expect(await scoreOf(model, [{ ...applicant, joined: null }])).toBeGreaterThan(0);
});

describe("a long table whose points stand between thousands", () => {
  const long = people(1500);

  test("is read by the mark that training was told", async () => {
    const nodes = fileOf(
      long.map((row) => german({ ...row, debt: Math.floor(row.debt) })),
      ",",
    );
    const { model, scores } = await modelOf(nodes, { decimal: "," });
    expect((await model.predict({ nodes })).scores).toEqual(scores);
    await expect(model.predict(await loadGraph({ nodes, ...READING }))).rejects.toThrow(/between thousands/);
  });

  test("is read by the mark that another column proves", async () => {
    const { features } = await loadGraph({ nodes: fileOf(long.map(german), ","), ...READING });
    expect([...features[0].values]).toEqual(long.map(({ income }) => income));
  });
});

test("a model keeps the notation of its own table, and not that of its backbone's", async () => {
  const source = await createGraph({ nodes: known.map(american), ...READING });
  const pretrained = await pretrain(source, { pretrainEpochs: 3, width: 8, threads: 1 });
  const { model } = await modelOf(known.map(german), {}, { pretrained, pretrainEpochs: undefined });
  expect(await scoreOf(model, [german(applicant)])).toBe(await scoreOf(model, [applicant]));
});

test("the blanks of a column of ticks are not called missing", async () => {
  const { model } = await modelOf(known.map((row, i) => ({ ...row, insured: i % 3 ? "" : "x" })));
  const { summary } = await model.predict({ nodes: [{ ...applicant, insured: "" }] });
  expect(summary.filter((line) => line.includes("missing"))).toEqual([]);
});

test("a doubtful number among a graph's categories is refused", async () => {
  const { model } = await modelOf(known);
  const graph = await createGraph({ nodes: known, ...READING });
  const debt = { kind: "category", name: "debt", names: ["1,234"], codes: new Int32Array(known.length) };
  const features = graph.features.map((feature) => (feature.name === "debt" ? debt : feature));
  await expect(model.predict({ ...graph, features })).rejects.toThrow(/could be 1234 or 1.234/);
});
