import { describe, expect, test } from "vitest";
import { createGraph } from "../../src/data/load.ts";
import { drawSplit } from "../../src/data/split.ts";
import { loadModel } from "../../src/model/model.ts";
import { train } from "../../src/study/train.ts";
import { expectClose } from "../support/close.ts";
import { lender, MASKED, QUICK, ROLES, saved, trained, without } from "./support.ts";

const table = lender();
const next = lender(60, 1);
const { graph, model } = await trained(table, MASKED);
const { scores } = await model.predict(next);

test("a new table needs no label and no group, and may have any order and spelling", async () => {
  const respelled = (row) =>
    Object.fromEntries(
      Object.entries(row)
        .reverse()
        .map(([name, cell]) => [name.toUpperCase(), String(cell)]),
    );
  const nodes = without(next.nodes, "repaid", "group").map(respelled).reverse();
  const reversed = await model.predict({ nodes, edges: next.edges });
  expect(reversed.ids).toEqual(next.nodes.map(({ id }) => id).reverse());
  expectClose(reversed.scores.reverse(), scores, 1e-6);
  expect(new Set(scores).size).toBe(60);
});

test("a graph that was loaded without the model scores the same", async () => {
  expect((await model.predict(await createGraph({ ...next, id: "id" }))).scores).toEqual(scores);
});

test("nothing is fitted again: a far-off row with no links changes no other score", async () => {
  const nodes = [...next.nodes, { ...next.nodes[0], id: "rich", age: 4200, purpose: "yacht" }];
  const result = await model.predict({ nodes, edges: next.edges });
  expectClose(result.scores.slice(0, 60), scores, 1e-6);
  expect(result.notes).toEqual([
    expect.stringMatching(/"age": 1 row with a value far outside/),
    expect.stringMatching(/"purpose": 1 row with a category unseen/),
  ]);
  expect([...result.outOfRange]).toEqual([[60, ["age"]]]);
});

test.each([
  [{ nodes: without(next.nodes, "savings"), edges: next.edges }, /no column "savings".*trained with it/],
  [{ nodes: next.nodes }, /trained on given edges/],
  [{ nodes: without(next.nodes, "id"), edges: next.edges }, /no column "id"/],
  ["people.csv", /\{ nodes, edges \}/],
])("a table that lacks something is refused (%#)", async (source, message) => {
  await expect(model.predict(source)).rejects.toThrow(message);
});

test("a percent sign is taken only where training had one", async () => {
  const signed = ({ nodes, edges }) => ({
    nodes: nodes.map((row) => ({ ...row, debt_percent: `${row.debt_percent}%` })),
    edges,
  });
  const refusal = /"debt_percent" holds percent signs/;
  await expect(model.predict(signed(next))).rejects.toThrow(refusal);
  const context = await model.context(table);
  expect(() => context.score(signed(next).nodes[0], { links: [] })).toThrow(refusal);
  model.dispose();

  // Other numbers would be dealt another split, and other batches.
  const split = drawSplit(graph, 0);
  const fit = async (source) =>
    (
      await train(
        { ...(await createGraph({ ...source, ...ROLES })), split },
        { ...QUICK, method: "adapter", pretrainEpochs: 0, scaling: "robust" },
      )
    ).model;
  const alike = await loadModel(await saved(await fit(signed(table))));
  expectClose(
    (await alike.predict(signed(next))).scores,
    (await (await fit(table)).predict(next)).scores,
    1e-3,
  );
  await expect(alike.predict(next)).rejects.toThrow(
    /nearly all of "debt_percent" lies where training had almost nothing/,
  );
});

test("it can be aborted", async () => {
  await expect(model.predict(next, { signal: AbortSignal.abort(new Error("stop")) })).rejects.toThrow("stop");
});

describe("a model that reads groups", async () => {
  const roles = { sensitive: ["group", "age"], cut: "age=40" };
  const options = { methodOptions: { epsilon: 0.9, groupsOverride: true } };
  const result = await trained(table, options, roles);

  test("finds cuts and intersections by its saved rule", async () => {
    const loaded = await loadModel(await saved(result.model));
    const nodes = table.nodes.map(({ group, age, ...rest }) => ({
      ...rest,
      Age: age,
      GROUP: group.toLowerCase(),
    }));
    const again = await loaded.predict({ nodes, edges: table.edges });
    expect(again.scores).toEqual(result.predictions.scores);
    expect(again.notes).toEqual([]);

    const aged = table.nodes.map((row) => ({ ...row, age: 70 }));
    expect((await loaded.predict({ nodes: aged, edges: table.edges })).scores).not.toEqual(again.scores);
  });

  test("counts rows of no known group", async () => {
    const [first, second, ...rest] = next.nodes;
    const nodes = [{ ...first, group: "C" }, { ...second, group: null }, ...rest];
    const { notes } = await result.model.predict({ nodes, edges: next.edges });
    expect(notes).toEqual([expect.stringMatching(/^2 rows in none of the model's groups/)]);
  });

  test("refuses a table without them, and a graph that is grouped another way", async () => {
    const ageless = { nodes: without(next.nodes, "age"), edges: next.edges };
    await expect(result.model.predict(ageless)).rejects.toThrow(/no column "age".*reads each person's group/);
    const graph = await createGraph({ ...next, id: "id", ...roles, cut: "age=30" });
    await expect(result.model.predict(graph)).rejects.toThrow(/sensitive "group", "age" and cut "age=40"/);
  });

  test.each([{ preset: "paper" }, { method: "threshold" }, { method: "nifty" }])(
    "under %j needs the sensitive column",
    async (recipe) => {
      const own = await trained(table, recipe);
      expect((await own.model.predict(table)).scores).toEqual(own.predictions.scores);
      const blind = { nodes: without(next.nodes, "group"), edges: next.edges };
      await expect(own.model.predict(blind)).rejects.toThrow(/no column "group"/);
    },
  );
});
