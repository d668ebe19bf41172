import { expect, test } from "vitest";
import { expectRefusal, file } from "../data/support.ts";
import { lender, trained } from "../models/support.ts";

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
