// Reasons: that they find a planted cause, meet their definition, and come the same way from every door.
import { describe, expect, test } from "vitest";
import { sum } from "../../src/arrays.ts";
import { Draws } from "../../src/draws.ts";
import { valuesOf } from "../../src/explain/reference.ts";
import { METHODS } from "../../src/methods/index.ts";
import { loadModel, Model } from "../../src/model/model.ts";
import { predictionsCsv } from "../../src/model/predictions-csv.ts";
import { lender, saved, trained } from "../models/support.ts";
import { range } from "../support/matrices.ts";
import { logit, NOISE, planted, trainedOn } from "./support.ts";

const people = planted(3000, 1);
const applicants = planted(2000, 2);
// The default share of approvals would also deny some who have nothing wrong, and so no cause to find.
const POLICY = { threshold: 0.5 };
const result = await trainedOn({ nodes: people }, POLICY);
const { model } = result;
const effectsAt = ({ effects: { values, inputs } }, row) => [
  ...values.subarray(row * inputs.length, (row + 1) * inputs.length),
];
const referenceOf = ({ state: { encoding, baseline } }) =>
  Object.fromEntries(
    encoding.columns.map((column, index) => [
      column.name,
      valuesOf(column)[baseline.reference.positions[index]],
    ]),
  );

test("the first reason of a denial is its planted cause, and hardly ever noise", async () => {
  const { decisions, reasons } = await model.predict({ nodes: applicants }, { reasons: 4 });
  const denied = range(applicants.length).filter((row) => decisions[row] === 0);
  const share = (holds) => denied.filter((row) => holds(reasons[row][0].column, row)).length / denied.length;
  expect(denied.length).toBeGreaterThan(500);
  expect(share((column, row) => column === applicants[row].cause)).toBeGreaterThanOrEqual(0.95);
  expect(share((column) => NOISE.includes(column))).toBeLessThan(0.01);
});

describe("on 8 columns, effects are what scoring each step of the definition gives", () => {
  const draws = new Draws(5);
  // Three columns interact, so the order of the turns matters.
  const tangled = people.map((row) => ({
    ...row,
    repaid:
      (row.district - 0.7) * (row.height - 1700) * (row.income - 4e4) > 0 && row.debt < 50 ? "yes" : "no",
  }));
  const graded = people.map((row) => ({
    ...row,
    repaid: row.repaid === "no" ? "c" : "ab"[+(row.district > draws.normal())],
  }));
  test.each([
    ["the default model", { nodes: tangled }, { epochs: 40 }, {}],
    [
      "a model whose favourable class is the first",
      { nodes: people },
      { epochs: 5 },
      { positive: "no", favourable: "yes" },
    ],
    ["a model of three classes", { nodes: graded }, { epochs: 5 }, { favourable: "a" }],
    ["a network with no fast path", { nodes: tangled }, { method: "mlp", epochs: 20 }, {}],
  ])("%s", async (_, table, options, roles) => {
    const { model } = await trainedOn(table, options, roles);
    const context = await model.context(table);
    const { names, favourable } = model.state.classes;
    const logOdds = (row) => {
      const chances = names.map((name) => context.score(row).probabilities[name]);
      return Math.log(chances[favourable] / Math.max(...chances.toSpliced(favourable, 1)));
    };
    const reference = referenceOf(model);
    const nodes = applicants.slice(0, 12);
    const scored = await model.predict({ nodes }, { reasons: 8 });
    const { inputs } = scored.effects;
    expect(inputs).toHaveLength(8);
    expect(scored.effects.reference).toBeCloseTo(logOdds(reference), 3);
    nodes.forEach((person, row) => {
      const expected = inputs.map(() => 0);
      for (const order of [inputs, inputs.toReversed()]) {
        const step = { ...reference };
        for (const column of order) {
          const before = logOdds(step);
          step[column] = person[column];
          expected[inputs.indexOf(column)] += (logOdds(step) - before) / 2;
        }
      }
      expect(effectsAt(scored, row)).toEqual(expected.map((effect) => expect.closeTo(effect, 3)));
      const lowering = inputs.filter((_, input) => expected[input] < -1e-3);
      const strongest = lowering.sort((a, b) => expected[inputs.indexOf(a)] - expected[inputs.indexOf(b)]);
      expect(scored.reasons[row].map(({ column }) => column).slice(0, strongest.length)).toEqual(strongest);
    });
    model.dispose();
  });
});

const network = lender();
test.each([
  ...Object.keys(METHODS).map((method) => [method, { method }]),
  ["fprompt with link means", { methodOptions: { links: "means" } }],
  ["fprompt with its graph branch", { methodOptions: { links: "graph" } }],
  ["the paper's preset", { preset: "paper" }],
])("the effects of %s add up to the difference from the reference", async (_, options) => {
  const { model, graph } = await trained(network, { epochs: 3, ...options });
  const scored = await model.predict(graph, { reasons: 2 });
  for (const row of range(graph.nodeCount)) {
    const [no, yes] = scored.probabilities.subarray(2 * row);
    expect(sum(effectsAt(scored, row)) + scored.effects.reference).toBeCloseTo(Math.log(yes / no), 3);
  }
});

test("links are the reason where they alone decide, and with them the fast path holds too", async () => {
  const draws = new Draws(3);
  const nodes = planted(1500, 3);
  const edges = nodes.flatMap(({ id }) => range(3).map(() => [id, nodes[draws.below(nodes.length)].id]));
  const byId = new Map(nodes.map((row) => [row.id, { row, districts: [] }]));
  for (const [one, other] of edges) {
    byId.get(one).districts.push(byId.get(other).row.district);
    byId.get(other).districts.push(byId.get(one).row.district);
  }
  for (const { row, districts } of byId.values())
    row.repaid = sum(districts) / districts.length > 0.5 ? "yes" : "no";
  const { model } = await trainedOn({ nodes, edges }, { methodOptions: { links: "means" } });
  const { reasons, decisions } = await model.predict({ nodes, edges }, { reasons: 1 });
  const firsts = reasons.filter((_, row) => decisions[row] === 0).map(([{ column }]) => column);
  expect(firsts.filter((column) => column === "(links)").length / firsts.length).toBeGreaterThan(0.9);

  const context = await model.context({ nodes, edges });
  const alone = (row) => logit(context.score(row, { links: [] }).score);
  const person = { ...referenceOf(model), debt: 70 };
  const own = context
    .score(person, { links: [], reasons: 9 })
    .reasons.filter(({ column }) => column !== "(links)");
  const effect = Math.min(0, alone(person) - alone(referenceOf(model)));
  expect(own[0]?.effect ?? 0).toBeCloseTo(effect, 3);
  model.dispose();
});

test("a batch, a context, one applicant and a saved model give the same reasons, and the same scores as without", async () => {
  const nodes = applicants.slice(0, 40);
  const batch = await model.predict({ nodes }, { reasons: 3 });
  const loaded = await loadModel(await saved(model));
  const context = await loaded.context({ nodes: people });
  expect((await loaded.predict({ nodes }, { reasons: 3 })).reasons).toEqual(batch.reasons);
  expect((await context.predict({ nodes }, { reasons: 3 })).reasons).toEqual(batch.reasons);
  expect(nodes.map((row) => context.score(row, { reasons: 3 }).reasons)).toEqual(batch.reasons);
  expect((await model.predict({ nodes })).scores).toEqual(batch.scores);
  expect(context.score(nodes[0])).not.toHaveProperty("reasons");
  expect(() => context.score(nodes[0], { reasons: 0 })).toThrow(/reasons/);
  loaded.dispose();
});

test("the reference is approved, and the order of the rows does not move it", async () => {
  const { decisions } = await model.predict({ nodes: [referenceOf(model)] });
  expect([...decisions]).toEqual([1]);
  const reversed = await trainedOn({ nodes: people.toReversed() }, POLICY);
  expect(reversed.model.state.baseline).toEqual(model.state.baseline);
  expect(reversed.explanation).toEqual(result.explanation);
});

test("a model that stores no reference measures from a row of blanks", async () => {
  const old = new Model({ ...model.state, baseline: undefined });
  const scored = await old.predict({ nodes: [{ ...applicants[0], debt: null, arrears: 5 }] }, { reasons: 1 });
  expect(effectsAt(scored, 0)[scored.effects.inputs.indexOf("debt")]).toBe(0);
  expect(scored.reasons[0][0].column).toBe("arrears");
});

test("in the CSV a column's name stays text, and those with few reasons get blanks", async () => {
  const renamed = (rows) => rows.map(({ arrears, ...row }) => ({ ...row, "=1+1, really": arrears }));
  const own = await trainedOn({ nodes: renamed(people) }, { epochs: 5 });
  const usual = referenceOf(own.model);
  const scored = await own.model.predict({ nodes: [{ ...usual, "=1+1, really": 4 }] }, { reasons: 2 });
  expect(predictionsCsv(scored, { reasonCount: 2 })).toMatch(
    /^id,score,prediction,reason_1,effect_1,reason_2,effect_2\n0,[\d.]+,no,"'=1\+1, really",-[\d.]+,,\n$/,
  );
});

describe("the training result", () => {
  test("ranks the causes first, and draws their shapes", () => {
    const { inputs } = result.explanation;
    expect(
      inputs
        .slice(0, 3)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(["arrears", "debt", "purpose"]);
    const shapeOf = (column) => inputs.find(({ name }) => name === column).shape;
    const effectAt = (column, at) => shapeOf(column).find(({ value }) => value === at).effect;
    expect(effectAt("purpose", "gambling")).toBeLessThan(-2);
    expect(effectAt("arrears", 0)).toBeCloseTo(0, 4);
    expect(shapeOf("debt").at(-1).effect).toBeLessThan(shapeOf("debt")[0].effect - 2);
    expect(shapeOf("luck").at(-1).value).toBeNull();
  });

  test("names the column that reveals the group and carries the gap", async () => {
    const nodes = people.map((row) => ({ ...row, repaid: row.district > 1.2 ? "no" : row.repaid }));
    const { explanation, predictions } = await trainedOn({ nodes }, { maxGap: 1 });
    const [{ inputs, together, gap, ...pair }] = explanation.attributes;
    expect(pair).toEqual({ column: "sex", favoured: "f", other: "m" });
    // Two unit normals 1.5 apart have an AUC of 0.856.
    expect(inputs[0].name).toBe("district");
    expect(Math.abs(inputs[0].reveals - 0.856)).toBeLessThan(0.03);
    expect(Math.abs(together - 0.856)).toBeLessThan(0.03);
    expect(Math.max(...inputs.slice(1).map(({ reveals }) => reveals))).toBeLessThan(0.55);
    const meanOf = (sex) => {
      const own = [...predictions.scores].filter((_, row) => nodes[row].sex === sex).map(logit);
      return sum(own) / own.length;
    };
    expect(Math.abs(gap - (meanOf("f") - meanOf("m")))).toBeLessThan(0.25);
    expect(inputs[0].gap / gap).toBeGreaterThan(0.8);
  });

  test("finds a group that two columns reveal better together", async () => {
    const draws = new Draws(9);
    const nodes = people.map((row) => ({ ...row, luck: draws.normal() + (row.sex === "m" ? 1.5 : 0) }));
    const [{ inputs, together }] = (await trainedOn({ nodes }, { epochs: 2 })).explanation.attributes;
    expect(together).toBeGreaterThan(Math.max(...inputs.map(({ reveals }) => reveals)) + 0.04);
  });
});
