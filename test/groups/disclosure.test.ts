// Which groups a run may see, and that no method sees the others.
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../src/arrays.ts";
import { drawSplit, rowsIn } from "../../src/data/index.ts";
import { createGraph } from "../../src/data/load.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { Draws } from "../../src/draws.ts";
import { disclose } from "../../src/groups/disclosure.ts";
import { METHODS } from "../../src/methods/index.ts";
import { train } from "../../src/study/train.ts";
import { range } from "../support/matrices.ts";
import { regrouped, SHORT } from "./support.ts";

const graph = syntheticLending({ nodes: 600 });
const knownRows = (codes) => range(codes.length).filter((row) => codes[row] !== UNKNOWN);

test.each([
  [80, () => 80],
  [0.6, (outside) => Math.round(0.6 * outside)],
  [5000, (outside) => outside],
  [1, (outside) => outside],
])("knownGroups %d is counted over the nodes outside the test split", (knownGroups, countOf) => {
  const { supervision, visible } = disclose(graph, 0, knownGroups);
  const testRows = rowsIn(supervision.split, "test");
  const outside = graph.nodeCount - testRows.length;
  const known = knownRows(supervision.knownGroups);
  expect(known).toHaveLength(countOf(outside));
  expect(known.filter((row) => testRows.includes(row))).toEqual([]);
  expect(supervision.hidden).toHaveLength(outside - known.length);
  expect(knownRows(visible.groups.codes)).toEqual(known);
  expect(knownRows(visible.sensitiveFeatures[0].codes)).toEqual(known);
});

describe("a group is learnt from", () => {
  const fixed = { ...graph, split: drawSplit(graph, 0) };
  const known = knownRows(disclose(fixed, 0, 50).supervision.knownGroups);
  const withMinority = (size) => regrouped(fixed, (_, row) => +known.slice(0, size).includes(row));

  test("when its few known members stand for many hidden ones", () => {
    expect(disclose(withMinority(3), 0, 50)).toMatchObject({ groupNames: graph.groups.names, notes: [] });
  });

  test.each([
    [2, 50, 3],
    [9, undefined, 10],
  ])("but not with %i members when knownGroups is %s", (size, knownGroups, least) => {
    const { groupNames, notes } = disclose(withMinority(size), 0, knownGroups);
    expect(groupNames).toEqual([graph.groups.names[0]]);
    expect(notes).toEqual([expect.stringContaining(`1 group with under ${least} known members`)]);
  });
});

describe("scrambling the hidden groups changes no score", () => {
  const shown = disclose(graph, 0, 100).visible.groups.codes;
  const random = new Draws(1, "scramble");
  const scrambled = regrouped(graph, (group, row) => (shown[row] === UNKNOWN ? random.below(2) : group));
  const cases = [
    ...Object.keys(METHODS).map((method) => ({ method })),
    { method: "fprompt", preset: "paper" },
    { method: "fairglite", sensitiveAsFeature: true },
  ];

  test.each(cases)("%j", async (choice) => {
    const options = { ...SHORT, epochs: 10, knownGroups: 100, ...choice };
    const [honest, other] = [await train(graph, options), await train(scrambled, options)];
    expect(other.predictions.probabilities).toEqual(honest.predictions.probabilities);
  });

  test("while scrambling the known ones does", async () => {
    const options = { ...SHORT, knownGroups: 100, method: "fairglite" };
    const other = regrouped(graph, (group, row) => (shown[row] === UNKNOWN ? group : random.below(2)));
    expect((await train(other, options)).predictions.scores).not.toEqual(
      (await train(graph, options)).predictions.scores,
    );
  });
});

test("empty cells hide groups just as knownGroups does", async () => {
  const split = drawSplit(graph, 0);
  const shown = disclose({ ...graph, split }, 0, 100).visible.groups.codes;
  const scoresOf = async (groups, knownGroups) => {
    const nodes = range(graph.nodeCount).map((row) => ({
      ...Object.fromEntries(graph.features.map(({ name, values }) => [name, values[row]])),
      repaid: graph.labels.codes[row],
      group: graph.groups.names[groups[row]] ?? "",
    }));
    const own = await createGraph({ nodes, label: "repaid", sensitive: "group" });
    return (await train({ ...own, split }, { ...SHORT, knownGroups })).predictions.scores;
  };
  expect(await scoresOf(shown, undefined)).toEqual(await scoresOf(graph.groups.codes, 100));
});

test("threshold says when hidden groups leave it the adapter's decisions", async () => {
  const run = async (method, knownGroups) => (await train(graph, { ...SHORT, method, knownGroups })).runs[0];
  const [hidden, adapter, shown] = [
    await run("threshold", 200),
    await run("adapter", 200),
    await run("threshold"),
  ];
  expect(hidden.test).toEqual(adapter.test);
  expect(hidden.notes).toContainEqual(expect.stringMatching(/^threshold decides by each person's group/));
  expect(shown.notes).toEqual([]);
});
