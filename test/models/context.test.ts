import { describe, expect, test } from "vitest";
import { add, gather, mean, openDevice } from "../../src/autograd/index.ts";
import { METHODS } from "../../src/methods/index.ts";
import { BACKBONES, Linear } from "../../src/nn/index.ts";
import { normalise, spmm } from "../../src/sparse/index.ts";
import { defineMethod } from "../../src/training/method.ts";
import { expectClose } from "../support/close.ts";
import { untilCollected } from "../support/memory.ts";
import { lender, MASKED, trained, without } from "./support.ts";

const { nodes, edges } = lender(412);
const applicants = nodes.slice(400);
const isNew = (id) => applicants.some((row) => row.id === id);
const known = { nodes: nodes.slice(0, 400), edges: edges.filter(([later]) => !isNew(later)) };
const newEdges = edges.filter(([later]) => isNew(later));
const edgesOf = ({ id }) => newEdges.filter(([later, earlier]) => later === id && !isNew(earlier));

/** Single, bulk, and the whole graph with that one applicant in it. */
async function expectAgreement(model, table, newcomers = applicants) {
  const context = await model.context(table);
  const linksOf = (row) => table.edges && edgesOf(row).map(([, ...link]) => link);
  const singles = Float32Array.from(newcomers, (row) => context.score(row, { links: linksOf(row) }).score);
  const bulk = await context.predict({ nodes: newcomers, edges: table.edges && newEdges });
  expect(bulk.scores).toEqual(singles);
  const whole = [];
  for (const row of newcomers) {
    const joined = { nodes: [...table.nodes, row], edges: table.edges && [...table.edges, ...edgesOf(row)] };
    whole.push((await model.predict(joined)).scores.at(-1));
  }
  expectClose(singles, whole, 2e-6);
  model.dispose();
}

/** An untrained linear layer, followed by `mix`. */
const mixing = (mix) =>
  defineMethod({
    name: "mixing",
    create({ parameters, featureCount, classCount }) {
      const layer = new Linear(parameters, featureCount, classCount);
      const logits = (graph, rows) =>
        gather(mix(layer.forward(graph.features), normalise(graph.adjacency, "symmetric")), rows);
      return { logits, trainer: (task) => () => mean(logits(task.graph)) };
    },
  });

describe("single, bulk and whole-graph scores agree", () => {
  test.each([
    ...Object.keys(METHODS).map((method) => ({ method })),
    ...Object.keys(BACKBONES).map((backbone) => ({ backbone, ...MASKED })),
    { depth: 1, ...MASKED },
    { depth: 3, ...MASKED },
    { preset: "paper" },
  ])("on given edges, for %j", async (options) => {
    await expectAgreement((await trained(known, options)).model, known);
  });

  test("for a method that looks further than its depth", async () => {
    const method = mixing((x, a) => spmm(a, spmm(a, spmm(a, spmm(a, x)))));
    await expectAgreement((await trained(known, { method })).model, known);
  });

  test.each([0, 1, 3])("with each row linked to its %i nearest", async (neighbours) => {
    const table = { nodes: known.nodes };
    await expectAgreement((await trained(table, MASKED, { neighbours })).model, table);
  });

  test("with nearest rows that tie, and with fewer of them than the rule asks for", async () => {
    const coarse = nodes.map(({ id, group, repaid, age, late_payments, purpose }) => ({
      ...{ id, group, repaid, late_payments, purpose },
      decade: Math.round(age / 10),
    }));
    const { model } = await trained({ nodes: coarse.slice(0, 360) }, MASKED, { neighbours: 4 });
    await expectAgreement(model, { nodes: coarse.slice(0, 360) }, coarse.slice(360));
    await expectAgreement(model, { nodes: coarse.slice(0, 3) }, coarse.slice(400));
  });

  test("without ids, wherever a row stands in the batch", async () => {
    const table = { nodes: without(known.nodes, "id") };
    const { model } = await trained(table, MASKED, { id: undefined, neighbours: 3 });
    await expectAgreement(model, table, without(applicants, "id"));
  });
});

describe("a context", async () => {
  const { model, graph } = await trained(known, MASKED);
  const context = await model.context(graph);
  const [row] = applicants;

  test("gives a decision in the label's own values, and counts what it did not know", () => {
    const { score, prediction, probabilities, notes } = context.score(
      { ...row, purpose: "boat" },
      { links: [] },
    );
    expect(probabilities).toEqual({ no: expect.closeTo(1 - score), yes: score });
    expect(prediction).toBe(score >= model.state.blueprint.threshold ? "yes" : "no");
    expect(notes).toEqual([expect.stringContaining('"purpose": 1 row')]);
  });

  test("leaves out links between newcomers, and takes the known links from the same list", async () => {
    const alone = await context.predict({ nodes: applicants, edges: applicants.flatMap(edgesOf) });
    const unlinked = await model.context({ nodes: known.nodes, edges: [] });
    const together = await unlinked.predict({
      nodes: applicants,
      edges: [...edges, [row.id, applicants[1].id]],
    });
    expect(together.scores).toEqual(alone.scores);
    expect(together.notes.join(" ")).toMatch(/^Added \d+ links.* Left out \d+ links? between newcomers/);
    await expect(unlinked.predict({ nodes: applicants, edges: newEdges })).rejects.toThrow(
      /none joins two rows.*`edges`/,
    );
  });

  test.each([
    [row, {}, /trained on given edges/],
    [row, { links: ["nobody"] }, /"nobody" leads to no row/],
    [row, { links: [[nodes[0].id, -1]] }, /links/],
    [nodes[0], { links: [] }, /"person-0-0" is in .* already/],
    [without([row], "income")[0], { links: [] }, /no column "income"/],
    [{ ...row, income: "lots" }, { links: [] }, /column "income": "lots" is not a number/],
    [null, { links: [] }, /\{ column: value \}/],
  ])("refuses a wrong newcomer (%#)", (newcomer, options, message) => {
    expect(() => context.score(newcomer, options)).toThrow(message);
  });

  test("reports progress, and can be aborted", async () => {
    const batch = { nodes: applicants, edges: newEdges };
    const seen = [];
    await context.predict(batch, { onProgress: (progress) => seen.push(progress) });
    expect(seen.at(-1)).toMatchObject({ stage: "score", done: 12, total: 12 });
    await expect(context.predict(batch, { signal: AbortSignal.abort(new Error("stop")) })).rejects.toThrow(
      "stop",
    );
  });

  test("holds no more memory after many newcomers, and none once disposed of", async () => {
    const live = () => openDevice().memory().liveBytes;
    const before = live();
    const own = await model.context(graph);
    const score = () => own.score(row, { links: [nodes[1].id] });
    score();
    const afterOne = live();
    expect(afterOne).toBeGreaterThan(before);
    for (let count = 0; count < 200; count++) score();
    expect(live()).toBe(afterOne);
    own.dispose();
    expect(live()).toBe(before);
    expect(score).toThrow(/disposed of/);
  });

  test("is freed once it is garbage, if nobody disposed of it", async () => {
    // No other test leaves garbage on this device.
    const device = openDevice({ threads: 5 });
    const liveBytes = await model.context(graph, { threads: 5 }).then(() => device.memory().liveBytes);
    expect(liveBytes).toBeGreaterThan(0);
    await untilCollected(device);
  });

  test("goes with its model, on whichever device", async () => {
    const own = (await trained(known)).model;
    for (const threads of [3, 4]) await own.context(known, { threads });
    own.dispose();
    for (const threads of [3, 4]) expect(openDevice({ threads }).memory().reservedBytes).toBe(0);
  });

  test("is refused to a method that reads the whole graph", async () => {
    const result = await trained(known, { method: mixing((x) => add(x, mean(x, 0))) });
    await expect(result.model.context(known)).rejects.toThrow(/more than a node's neighbourhood/);
  });
});
