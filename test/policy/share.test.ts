// A share of approvals that is not delivered is said first.
import { expect, test } from "vitest";
import { createGraph } from "../../src/data/load.ts";
import { train } from "../../src/study/train.ts";
import { range } from "../support/matrices.ts";

const trained = async (nodes, options, roles = {}) => {
  const people = nodes.map((node, row) => ({ ...node, sex: row % 4 < 2 ? "F" : "M" }));
  const graph = await createGraph({ nodes: people, label: "repaid", sensitive: "sex", ...roles });
  const { model, ...result } = await train(graph, {
    approve: 0.3,
    threads: 1,
    epochs: 40,
    ...options,
  });
  model.dispose();
  return result;
};

test.each(["fprompt", "mlp"])("%s is judged at the share that tied scores leave it", async (method) => {
  const nodes = range(600).map((id) => ({ id, owner: id % 2, repaid: (id + +(id % 7 === 0)) % 2 }));
  const { alerts, policy } = await trained(nodes, { method }, { id: "id" });
  expect(alerts).toEqual([expect.stringMatching(/share of approvals is not met: .* not 30.0%.*same score/)]);
  expect(policy.share.given).toBeCloseTo(0.5, 1);
  expect(policy.frontier[policy.chosen].share).toBeCloseTo(policy.share.given, 6);
});

test("test rows that get another share are an alert, and like ones are none", async () => {
  const people = (rise) =>
    range(600).map((day) => {
      const income = ((day * 37) % 101) + (day >= 450 ? rise : 0);
      return { day, income, repaid: +(income > 50) };
    });
  expect((await trained(people(0), {}, { splitBy: "day" })).alerts).toEqual([]);
  expect((await trained(people(40), {}, { splitBy: "day" })).alerts).toEqual([
    expect.stringMatching(/of the test rows are approved, not 30.0%/),
  ]);
});
