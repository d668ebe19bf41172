import { expect, test } from "vitest";
import { loadGraph } from "../../src/data/load.ts";
import { loadModel } from "../../src/model/model.ts";
import { train } from "../../src/study/train.ts";
import { cellsOf, csv, expectRefusal, file } from "../data/support.ts";
import { lender, QUICK, ROLES, saved, trained } from "../models/support.ts";

const { nodes, edges } = lender(120);
const withIncome = (income) => nodes.with(0, { ...nodes[0], income });
const { model } = await trained({ nodes, edges }, {}, { missing: ["Exempt", -999] });

test("a model remembers the words that meant no value", async () => {
  const scores = async (income) => (await model.predict({ nodes: withIncome(income), edges })).probabilities;
  expect(await scores("exempt")).toEqual(await scores(null));
  expect(await scores(-999)).toEqual(await scores(null));
  expect(await scores(nodes[0].income)).not.toEqual(await scores(null));
});

test.each(["", "source,target\n"])("the empty edge file %j is refused by name", async (content) => {
  const empty = file(content, "links.csv");
  await expectRefusal(model.predict({ nodes, edges: empty }), /links.csv holds no edge/);
});

test("a model remembers which field weighed", async () => {
  const listed = file(csv([["from", "to", "calls"], ...edges]));
  const graph = await loadGraph({
    nodes: file(csv(cellsOf(nodes))),
    edges: listed,
    edgeWeight: "calls",
    ...ROLES,
  });
  const weighing = await loadModel(await saved((await train(graph, { ...QUICK, method: "gnn" })).model));
  const scores = async (source) => (await weighing.predict({ nodes, ...source })).probabilities;
  expect(await scores({ edges: listed })).toEqual(await scores({ edges }));
  expect(await scores({ edges: listed, edgeWeight: "none" })).not.toEqual(await scores({ edges }));
});
