// The default model on columns as people really keep them, and on input that it must not guess at.
import { describe, expect, test } from "vitest";
import { Draws } from "../../src/draws.ts";
import { changed, flipped, people, shareOf, trained, UNMITIGATED } from "./support.ts";

const base = people(4000);
const clean = await trained(base, UNMITIGATED);
const aucOf = async (nodes) => (await trained(nodes, UNMITIGATED)).test.auc;
const dateOf = (a) => new Date(Date.UTC(2020, 0, 1) + 200 * 864e5 * a).toISOString().slice(0, 10);

test.each([
  ["one wild cell", 0.01, ({ a }, row) => (row === 8 ? 999999999 : 650 + 50 * a)],
  ["a date in 9999", 0.01, ({ a }, row) => (row === 8 ? "9999-12-31" : dateOf(a))],
  ["a date in 1900", 0.01, ({ a }, row) => (row === 8 ? "1900-01-01" : dateOf(a))],
  ["a sentinel in 5% of its cells", 0.02, ({ a }, row) => (row % 19 === 0 ? -999 : 650 + 50 * a)],
  ["milliseconds that span two minutes", 0.01, ({ a }) => Math.round(1.7e12 + 15_000 * a)],
])("a column survives %s", async (_, tolerance, cellOf) => {
  expect(clean.test.auc).toBeGreaterThan(0.8);
  const auc = await aucOf(changed(base, (row, index) => ({ a: cellOf(row, index) })));
  expect(auc).toBeGreaterThan(clean.test.auc - tolerance);
});

test.each([
  ["a tick written 1", () => 1],
  ["a tick written x", () => "x"],
  ["a number that is only there or not", (draws) => draws.normal()],
])("a blank tells something beside %s", async (_, cellOf) => {
  const draws = new Draws(2, "ticks");
  const nodes = base.map(({ z, label, group, part }) => {
    const isFilled = draws.uniform() < 0.85 === (label === 1);
    return { z, label, group, part, tick: isFilled ? cellOf(draws) : null };
  });
  expect(await aucOf(nodes)).toBeGreaterThan(0.82);
});

test("a code with 2,000 values is learnt, by lookup", async () => {
  const draws = new Draws(3, "codes");
  const nodes = changed(people(60_000), ({ label }) => ({
    code: `c${2 * draws.below(1000) + (draws.uniform() < 0.9 ? label : 1 - label)}`,
  }));
  expect(await aucOf(nodes)).toBeGreaterThan(0.94);
});

describe("the same people get the same decisions", () => {
  const { scores } = clean.predictions;

  test("in any order of rows and columns, to the bit", async () => {
    const nodes = base.toReversed().map((row) => Object.fromEntries(Object.entries(row).toReversed()));
    expect((await trained(nodes, UNMITIGATED)).predictions.scores.toReversed()).toEqual(scores);
  });

  test("under other ids, and in batches of five", async () => {
    const named = (prefix) => changed(base, (_, row) => ({ id: `${prefix}${(row * 7) % 4000}` }));
    const { model, predictions } = await trained(named("x"), {}, { id: "id" });
    expect((await model.predict({ nodes: named("y") })).scores).toEqual(predictions.scores);
    for (let first = 0; first < 100; first += 5) {
      const batch = await model.predict({ nodes: named("z").slice(first, first + 5) });
      expect(batch.scores).toEqual(predictions.scores.slice(first, first + 5));
    }
  });

  test.each([
    ["with another seed", (nodes) => nodes, { seed: 1 }],
    ["in other units", (nodes) => changed(nodes, ({ a }) => ({ a: 1000 * a + 7 })), {}],
  ])("%s, but for under 2 in 100, over three tables", async (_, alter, options) => {
    const shares = [];
    for (const seed of [1, 2, 3]) {
      const nodes = people(4000, { seed });
      const one = await trained(nodes, UNMITIGATED);
      const other = await trained(alter(nodes), { ...UNMITIGATED, ...options });
      shares.push(flipped(other.predictions.decisions, one.predictions.decisions));
    }
    expect(shareOf(shares)).toBeLessThan(0.02);
  });

  test.each([
    ["a stated split", {}, false],
    [
      "a split by date, with links",
      { split: undefined, splitBy: "day", features: ["a", "b", "z", "p"] },
      true,
    ],
  ])("whatever the test rows hold, under %s", async (_, roles, isLinked) => {
    const dated = changed(base, (_, row) => ({ id: `n${row}`, ...(isLinked && { day: dateOf(row / 400) }) }));
    const edges = isLinked ? dated.slice(1).map(({ id }, row) => [id, `n${(row * 31) % 4000}`]) : undefined;
    const fit = (nodes) =>
      trained(
        nodes,
        { methodOptions: { links: isLinked ? "graph" : "auto" } },
        { id: "id", edges, ...roles },
      );
    const first = await fit(dated);
    const TEST = 2;
    const other = await fit(changed(dated, ({ a }, row) => ({ a: first.split[row] === TEST ? -5 * a : a })));
    expect(other.test.auc).toBeLessThan(first.test.auc - 0.1);
    expect(Buffer.compare(other.model.toBytes(), first.model.toBytes())).toBe(0);
  });
});

test("copies of a person under other ids teach nothing about a coin toss", async () => {
  const draws = new Draws(4, "copies");
  const nodes = people(1200).flatMap(({ group }, person) => {
    const noise = Object.fromEntries(
      Array.from({ length: 20 }, (_, column) => [`n${column}`, draws.normal()]),
    );
    const label = draws.below(2);
    return Array.from({ length: 2 + (person % 3) }, (_, copy) => ({
      id: `${person}-${copy}`,
      ...noise,
      group,
      label,
    }));
  });
  const { test: metrics } = await trained(nodes, {}, { id: "id", split: undefined });
  expect(Math.abs(metrics.auc - 0.5)).toBeLessThan(0.08);
});

describe("prediction never extrapolates", async () => {
  const withUnits = (rows) => changed(rows, ({ a, b }) => ({ a: 50_000 + 8000 * a, b: 30 + 6 * b }));
  const { model } = await trained(withUnits(base));
  const next = withUnits(people(400, { seed: 2 }));

  test("a value far beyond training's is scored as missing, and its row says so", async () => {
    const [far, blank] = [-999, null].map((b) => ({ ...next[0], b }));
    const { scores, outOfRange } = await model.predict({ nodes: [far, blank] });
    expect(scores[0]).toBe(scores[1]);
    expect([...outOfRange]).toEqual([[0, ["b"]]]);
    const context = await model.context({ nodes: next });
    expect(context.score(far)).toMatchObject({ score: scores[0], outOfRange: ["b"] });
    context.dispose();
  });

  test("a row with no usable cell is refused", async () => {
    const empty = { a: null, b: 1e9, z: null, p: null };
    await expect(model.predict({ nodes: [next[0], empty] })).rejects.toThrow(
      /"1" has no feature that the model can use/,
    );
  });

  test.each([
    ["a", 1 / 1000],
    ["b", 1 / 100],
    ["b", 100],
  ])("a batch with %s in other units (× %d) is refused, unless that is accepted", async (column, factor) => {
    const nodes = changed(next, (row) => ({ [column]: row[column] * factor }));
    await expect(model.predict({ nodes })).rejects.toThrow(new RegExp(`"${column}".*acceptShift`));
    expect((await model.predict({ nodes }, { acceptShift: true })).scores).toHaveLength(400);
  });
});
