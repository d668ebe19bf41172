// What the default model makes of links.
import { expect, test, vi } from "vitest";
import { openDevice } from "../../src/autograd/index.ts";
import { Draws } from "../../src/draws.ts";
import { Model } from "../../src/model/index.ts";
import { range } from "../support/matrices.ts";
import { changed, people, trained, UNMITIGATED } from "./support.ts";

const nodes = changed(people(3000), (_, row) => ({ id: `n${row}` }));

/** Six links each, of which this share go to someone with the same outcome. */
function edgesAmong(alike) {
  const draws = new Draws(1, "links");
  const pools = [0, 1].map((outcome) => nodes.filter(({ label }) => label === outcome));
  return nodes.flatMap(({ id, label }) =>
    range(6).map(() => {
      const pool = draws.uniform() < alike ? pools[label] : nodes;
      return [id, pool[draws.below(pool.length)].id];
    }),
  );
}

test("links that tell the outcome are used, and the result says what they added", async () => {
  const [run] = (await trained(nodes, UNMITIGATED, { id: "id", edges: edgesAmong(0.6) })).runs;
  expect(run.links.used).toBe(true);
  expect(run.links.with).toBeGreaterThan(run.links.without + 0.05);
  expect(run.test.auc).toBeGreaterThan(0.92);
});

test("links at random are left out, and then change no score", async () => {
  const { runs, model, predictions } = await trained(nodes, UNMITIGATED, { id: "id", edges: edgesAmong(0) });
  expect(runs[0].links.used).toBe(false);
  expect((await model.predict({ nodes, edges: edgesAmong(1) })).scores).toEqual(predictions.scores);
});

test("a network with no feature column trains on its structure", async () => {
  const hubs = nodes.filter(({ label }) => label === 1);
  const edges = [
    ...edgesAmong(0),
    ...hubs.flatMap(({ id }, at) => [1, 2, 3].map((step) => [id, hubs.at(at - step).id])),
  ];
  const bare = nodes.map(({ id, label, group, part }) => ({ id, label, group, part }));
  expect((await trained(bare, UNMITIGATED, { id: "id", edges })).test.auc).toBeGreaterThan(0.85);
});

/** Whether the graph branch moves the score of people who have no links. */
async function graphBranchScoresLoners(edges) {
  const options = { ...UNMITIGATED, methodOptions: { links: "graph" }, epochs: 10 };
  const { model } = await trained(nodes, options, { id: "id", edges });
  const { weights } = model.state;
  const { shape, values } = weights["adapter.1.weight"];
  const muted = { ...weights, "adapter.1.weight": { shape, values: values.map(() => 0) } };
  const source = { nodes: nodes.slice(0, 40), edges: [["n0", "n1"]] };
  const [own, other] = await Promise.all(
    [model, new Model({ ...model.state, weights: muted })].map(
      async (one) => (await one.predict(source)).scores,
    ),
  );
  expect(own[0]).not.toBe(other[0]);
  return own.slice(2).some((score, row) => score !== other[row + 2]);
}

test("the graph branch scores people without links only if it was trained on some", async () => {
  const edges = edgesAmong(0.6);
  const amongMost = edges.filter((ends) => ends.every((id) => Number(id.slice(1)) >= 300));
  expect(await graphBranchScoresLoners(edges)).toBe(false);
  expect(await graphBranchScoresLoners(amongMost)).toBe(true);
});

test("the model holds nothing about groups but their names", async () => {
  const { model } = await trained(nodes, { knownGroups: 300 }, { id: "id", edges: edgesAmong(0.6) });
  expect(Object.keys(model.state.weights).filter((name) => /group|fixed/i.test(name))).toEqual([]);
});

test("the table branch's steps upload nothing, and leave no memory behind", async () => {
  const device = openDevice({ threads: 1 });
  const uploads = vi.spyOn(device, "upload");
  const seen = [];
  const onProgress = ({ stage }) =>
    stage === "table" && seen.push([uploads.mock.calls.length, device.memory().liveBytes]);
  await trained(nodes, { ...UNMITIGATED, onProgress }, { id: "id" });
  uploads.mockRestore();
  expect(seen.length).toBeGreaterThan(15);
  expect(seen.at(-1)).toEqual(seen[12]);
});
