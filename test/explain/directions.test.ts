// A column with a direction never moves a score the other way, whatever the row holds and however the model was trained.
import { expect, test } from "vitest";
import { Draws } from "../../src/draws.ts";
import { loadModel } from "../../src/model/model.ts";
import { saved } from "../models/support.ts";
import { range } from "../support/matrices.ts";
import { planted, trainedOn } from "./support.ts";

const DIRECTIONS = { increasing: ["income", "luck"], decreasing: ["debt"] };
const SIGNS = { income: 1, luck: 1, debt: -1 };
/** Rounding in float32. */
const SLACK = 1e-6;

// The data pull the other way in part of each range, so a model without directions breaks them.
const people = planted(1200, 4).map((row) => ({
  ...row,
  debt: row.debt + (row.sex === "m" ? 4 : 0),
  repaid: row.debt < 25 || row.income > 52_000 || row.luck > 0.85 || row.district > 2 ? "no" : row.repaid,
}));
const graded = people.map((row, index) => ({ ...row, repaid: row.repaid === "yes" ? "a" : "bc"[index % 2] }));
const linkDraws = new Draws(1);
const edges = people.flatMap(({ id }) => range(2).map(() => [id, people[linkDraws.below(people.length)].id]));

/** The largest step against a direction, over made-up people with odd cells, from far below training's range to far above. */
async function worstStep(model, table, scored) {
  const draws = new Draws(7, "directions");
  const anyone = () => people[draws.below(people.length)];
  const context = await model.context(table);
  let [worst, widest] = [0, 0];
  for (const _ of range(6)) {
    const oddOr = (usual) =>
      draws.below(5) > 0 ? usual : [null, typeof usual === "string" ? "unseen" : 1e9][draws.below(2)];
    const cells = Object.keys(people[0]).map((column) => [column, oddOr(anyone()[column])]);
    const person = { ...Object.fromEntries(cells), id: "new", colour: "red" };
    const links = table.edges && range(draws.below(4)).map(() => anyone().id);
    for (const [column, sign] of Object.entries(SIGNS)) {
      const usual = range(16).map(() => (anyone()[column] ?? 0.5) * (0.5 + draws.uniform()));
      const values = [-1e30, -1e6, 0, ...usual, 1e8, 1e30].sort((a, b) => a - b);
      const scores = values.map(
        (value) => sign * context.score({ ...person, [column]: value }, { links }).probabilities[scored],
      );
      worst = Math.max(worst, ...scores.slice(1).map((score, before) => scores[before] - score));
      widest = Math.max(widest, scores.at(-1) - scores[0]);
    }
  }
  model.dispose();
  return { worst, widest };
}

test("without directions, these data break them", async () => {
  const { model } = await trainedOn({ nodes: people });
  expect((await worstStep(model, { nodes: people }, "yes")).worst).toBeGreaterThan(0.01);
});

test.each([
  ["by default", { nodes: people }, {}, {}, "yes"],
  ["after strong mitigation", { nodes: people }, { maxGap: 0.01 }, {}, "yes"],
  ["under another scaling", { nodes: people }, { scaling: "robust" }, {}, "yes"],
  ["with link means", { nodes: people, edges }, { methodOptions: { links: "means" } }, {}, "yes"],
  [
    "with the graph branch",
    { nodes: people, edges },
    { methodOptions: { links: "graph" }, pretrainEpochs: 3 },
    {},
    "yes",
  ],
  ["with three classes", { nodes: graded }, { maxGap: 0.02 }, { favourable: "a" }, "a"],
])("directions hold %s, in a saved model", async (_, table, options, roles, scored) => {
  const { model } = await trainedOn(table, { ...DIRECTIONS, epochs: 30, ...options }, roles);
  const { worst, widest } = await worstStep(await loadModel(await saved(model)), table, scored);
  expect(worst).toBeLessThan(SLACK);
  expect(widest).toBeGreaterThan(0.02);
});

test.each([
  [{ increasing: ["colour"] }, /"colour" is no numeric feature/],
  [{ increasing: ["debt"], decreasing: ["debt"] }, /Choose one/],
  [{ increasing: ["debt"], method: "mlp" }, /increasing/],
])("%o is refused", async (options, message) => {
  await expect(trainedOn({ nodes: people }, options)).rejects.toThrow(message);
});

test("links to the nearest rows would break a direction, so the two are refused together", async () => {
  await expect(trainedOn({ nodes: people }, DIRECTIONS, { neighbours: 3 })).rejects.toThrow(
    /no direction would hold/,
  );
});
