// Drift: quiet on rows like those of training, and loud on each kind of change.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { categoryStability, numberStability } from "../../src/explain/stability.ts";
import { drift } from "../../src/model/drift.ts";
import { loadModel, Model } from "../../src/model/model.ts";
import { writeReport } from "../../src/study/write-report.ts";
import { lender, saved, trained } from "../models/support.ts";
import { scratchFolder } from "../support/scratch.ts";
import { planted, trainedOn } from "./support.ts";

const { model } = await trainedOn({ nodes: planted(3000, 1) }, { epochs: 20 });
const applicants = planted(1000, 2);
const driftWith = (change) =>
  drift(model, { nodes: applicants.map((row, index) => ({ ...row, ...change(row, index) })) });

test("the index is its formula", () => {
  const { psi } = categoryStability({ before: [500, 300, 200, 0], now: [20, 30, 50, 0] }, ["a", "b", "c"]);
  expect(psi).toBeCloseTo(-0.3 * Math.log(0.2 / 0.5) + 0.3 * Math.log(0.5 / 0.2), 12);
});

test("a rare value that becomes common is not lost in its neighbour's bin", () => {
  const { psi, bins } = numberStability(
    { before: [0, 990, 0, 10, 0, 0], now: [0, 70, 0, 30, 0, 0] },
    [0, 1],
    String,
  );
  expect(bins.map(({ now }) => now)).toEqual([0.7, 0.3]);
  expect(psi).toBeGreaterThan(1);
});

test("rows like those of training have not drifted", async () => {
  const { shifted, columns, score, approved, data } = await driftWith(() => ({}));
  const { decisions } = await model.predict({ nodes: applicants });
  expect([shifted, data.warnings]).toEqual([[], []]);
  for (const { psi } of [...columns, score]) expect(psi).toBeLessThan(0.05);
  expect(approved.now).toBe(decisions.filter(Boolean).length / 1000);
  expect(approved.before).toBeCloseTo(approved.now, 1);
});

test("a saved model gives the same result", async () => {
  const loaded = await loadModel(await saved(model));
  const { hashes, ...figures } = await drift(model, { nodes: applicants });
  expect(await drift(loaded, { nodes: applicants })).toMatchObject(figures);
});

test("a normal column that moves by one deviation has an index near 1", async () => {
  const { shifted, columns } = await driftWith(({ height }) => ({ height: height + 100 }));
  expect(shifted).toEqual(["height"]);
  expect(Math.abs(columns[0].psi - 1)).toBeLessThan(0.2);
});

test.each([
  ["income", ({ income }) => ({ income: income * 1000 }), { unseen: 1 }],
  [
    "colour",
    (row, index) => ({ colour: index % 4 === 0 ? "teal" : row.colour }),
    { unseen: 0.25, missing: { now: 0 } },
  ],
  [
    "height",
    (row, index) => ({ height: index % 5 === 0 ? null : row.height }),
    { unseen: 0, missing: { before: 0, now: 0.2 } },
  ],
])("another unit, a new category or new blanks shift %s alone", async (name, change, expected) => {
  const { shifted, columns } = await driftWith(change);
  expect(shifted).toEqual([name]);
  expect(columns[0]).toMatchObject(expected);
});

test("worse applicants move the score and the approvals", async () => {
  const { score, approved } = await driftWith(({ debt }) => ({ debt: debt + 25 }));
  expect(score.psi).toBeGreaterThan(0.25);
  expect(approved.now).toBeLessThan(approved.before - 0.2);
});

test("without the links that the scores need, the columns are still compared", async () => {
  const { model } = await trained(lender(), { methodOptions: { links: "means" } });
  const next = lender(300, 1);
  const unlinked = await drift(model, { nodes: next.nodes });
  expect(unlinked).toMatchObject({
    score: null,
    approved: null,
    data: { warnings: [expect.stringMatching(/edge list/)] },
  });
  const linked = await drift(model, next);
  expect(linked.columns).toEqual(unlinked.columns);
  expect(linked.score.psi).toBeGreaterThan(0);
});

test("a model that was given edges and reads none needs none", async () => {
  const { model } = await trained(lender(), { methodOptions: { links: "none" } });
  const next = lender(300, 1);
  const { score } = await drift(model, next);
  expect(score.psi).toBeGreaterThan(0);
  expect((await drift(model, { nodes: next.nodes })).score).toEqual(score);
});

test("few rows draw a warning; a missing column and a model with no counts are refused", async () => {
  expect((await drift(model, { nodes: applicants.slice(0, 20) })).data.warnings[0]).toMatch(/only 20 rows/);
  await expect(drift(model, { nodes: applicants.map(({ debt, ...row }) => row) })).rejects.toThrow(/"debt"/);
  const old = new Model({ ...model.state, baseline: undefined });
  await expect(drift(old, { nodes: applicants })).rejects.toThrow(/earlier version.*Train it again/);
});

test("the report names what shifted, and can be written again", async () => {
  const shifted = await driftWith(({ height }) => ({ height: height + 100 }));
  const path = join(scratchFolder(), "drift.html");
  await writeReport(shifted, path);
  await writeReport(shifted, path);
  expect(readFileSync(path, "utf8")).toContain("1 column of 8 shifted since training: &#34;height&#34;");
});
