// The estimate of hidden groups, and how the gaps are measured with it.
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../src/arrays.ts";
import { loadDataset } from "../../src/data/datasets.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { Draws } from "../../src/draws.ts";
import { Blend } from "../../src/groups/blend.ts";
import { Membership } from "../../src/groups/membership.ts";
import { estimateNotes } from "../../src/groups/reliability.ts";
import { resolveRecipe } from "../../src/study/recipe.ts";
import { train } from "../../src/study/train.ts";
import { panelOf, validate } from "../../src/training/validation.ts";
import { expectClose } from "../support/close.ts";
import { range } from "../support/matrices.ts";
import { dataDir } from "../support/real-data.ts";
import { regrouped, SHORT, withRandomGroups, withTask } from "./support.ts";

const graph = syntheticLending({ nodes: 2000 });
const average = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const runOf = async (source, options) =>
  (await train(source, { ...SHORT, knownGroups: 200, ...options })).runs[0];

test("the blend recovers the odds that made its examples, and ignores a source that misleads", () => {
  const random = new Draws(0);
  const examples = range(3000).map(() => {
    const signal = random.normal();
    const group = +(random.uniform() < 1 / (1 + Math.exp(1 - 2 * signal)));
    return { evidence: Float32Array.of(0, 0, signal, random.normal() - group), group };
  });
  const blend = new Blend(examples, [0.5, 0.5], 2);
  const chanceAt = (signal, misleading) => blend.probabilities(Float32Array.of(0, 0, signal, misleading))[1];
  expectClose([chanceAt(0, 0), chanceAt(1, 0)], [1 / (1 + Math.E), 1 / (1 + 1 / Math.E)], 0.04);
  expect(chanceAt(0, 5)).toBe(chanceAt(0, 0));
});

describe("the estimate", () => {
  test("keeps the known groups, and is fitted once", () =>
    withTask(graph, 200, (task, truth) => {
      const membership = task.membership();
      expect(task.membership()).toBe(membership);
      const known = range(graph.nodeCount).filter((node) => task.knownGroups[node] !== UNKNOWN);
      expect(known.map((node) => membership.of(node)[truth[node]])).toEqual(known.map(() => 1));
    }));

  test("is calibrated, over draws of the 200 known rows", async () => {
    const guessesOf = (task, truth) =>
      [...task.train.nodes, ...task.validation.nodes]
        .filter((node) => task.knownGroups[node] === UNKNOWN)
        .map((node) => ({ said: task.membership().of(node)[1], found: truth[node] }));
    const guesses = [];
    for (const seed of range(4)) guesses.push(...(await withTask(graph, 200, guessesOf, seed)));
    for (const [low, high] of [
      [0, 0.2],
      [0.2, 0.8],
      [0.8, 1],
    ]) {
      const bin = guesses.filter(({ said }) => said >= low && said < high);
      expect(Math.abs(average(bin.map(({ said, found }) => said - found)))).toBeLessThan(0.1);
    }
  });

  test("is reported, and its held-out accuracy foretells that on the test nodes", async () => {
    const { diagnostics, notes } = await runOf(graph, {});
    expect(diagnostics.groupEstimateTestBalancedAccuracy).toBeGreaterThan(0.8);
    expectClose(
      [diagnostics.groupEstimateBalancedAccuracy],
      [diagnostics.groupEstimateTestBalancedAccuracy],
      0.06,
    );
    expect(notes).toEqual([]);
  });

  test.each([{}, { sensitiveAsFeature: true }, { method: "fairglite" }])(
    "near chance, says that the gaps could not be controlled, with %j",
    async (options) => {
      const { diagnostics, notes } = await runOf(withRandomGroups(graph), options);
      expect(diagnostics.groupEstimateBalancedAccuracy).toBeLessThan(0.6);
      expect(notes).toEqual([expect.stringContaining("the gaps could not be controlled")]);
    },
  );

  test("is not trusted where a handful of members could have been lucky", () => {
    const majority = { right: 30, of: 46 };
    expect(estimateNotes([majority, { right: 3, of: 4 }])).toHaveLength(1);
    expect(estimateNotes([majority, { right: 30, of: 40 }])).toHaveLength(0);
  });

  test.each([{ knownGroups: undefined }, { method: "adapter" }])("is not made with %j", async (options) => {
    expect((await runOf(graph, options)).diagnostics).not.toHaveProperty("groupEstimateBalancedAccuracy");
  });

  test.each(["fprompt", "fairglite"])("serves %s with three groups", async (method) => {
    const { values } = graph.features.find(({ name }) => name === "debt_percent");
    const three = regrouped(graph, (group, row) => (values[row] > 45 ? 2 : group), ["A", "B", "C"]);
    expect((await runOf(three, { method })).diagnostics.groupEstimateTestBalancedAccuracy).toBeGreaterThan(
      0.7,
    );
  });

  test.skipIf(!dataDir).each([
    ["pokec-ba", 0.8],
    ["income", 0.77],
  ])("from 200 known groups on %s reaches %d on validation nodes", async (name, least) =>
    withTask(await loadDataset(name, { dataDir }), 200, (task, truth) => {
      const { decisions } = task.membership().estimate;
      const hidden = [...task.validation.nodes].filter((node) => task.knownGroups[node] === UNKNOWN);
      const recallOf = (group) =>
        average(hidden.filter((node) => truth[node] === group).map((node) => +(decisions[node] === group)));
      expect(average([0, 1].map(recallOf))).toBeGreaterThan(least);
    }),
  );
});

describe("a group's average", () => {
  const nodes = Int32Array.of(0, 1, 2, 3);

  test("is the plain weighted mean where groups are known, and absent for a group with no members", () => {
    const averages = new Membership(Int32Array.of(0, 0, UNKNOWN, 1), 3).averages(nodes, (row) => 1 + 2 * row);
    expect(averages).toEqual([Float32Array.of(0.25, 0.75, 0, 0), Float32Array.of(0, 0, 0, 1), undefined]);
  });

  // Probabilities of ½ ± d explain 4d² of the variance, and give a gap of 2d between the two halves.
  test.each([
    [0.4, 1],
    [0.05, 0.2],
    [0, 0],
  ])("with probabilities ½ ± %d, finds a gap of %d", (d, gap) => {
    const probabilities = Float32Array.from([d, d, -d, -d].flatMap((each) => [0.5 + each, 0.5 - each]));
    const membership = new Membership(
      nodes.map(() => UNKNOWN),
      2,
      nodes,
      { probabilities },
    );
    const [one, other] = membership.averages(nodes, () => 1).map((weights) => weights[0] + weights[1]);
    expectClose([one - other], [gap]);
  });
});

test("selection sees a gap that lies among the hidden nodes alone", () =>
  withTask(graph, 200, (task, truth) => {
    const favoured = (node) => task.knownGroups[node] !== UNKNOWN || truth[node] === 0;
    const { nodes } = task.validation;
    const logits = Float32Array.from([...nodes].flatMap((node) => (favoured(node) ? [0, 1] : [1, 0])));
    // The share that approves just the favoured nodes.
    const approve = nodes.filter(favoured).length / nodes.length;
    const { metrics, reading } = validate(
      panelOf({ ...task, point: { approve } }, resolveRecipe({}), nodes),
      logits,
    );
    expect(metrics.statisticalParity).toBe(0);
    expect(reading.gaps.parity + reading.gaps.opportunity).toBeGreaterThan(1);
  }));

test("with 200 known groups, FPrompt halves the parity gap of its unmitigated twin", async () => {
  const { test, yardsticks } = await train(syntheticLending(), {
    knownGroups: 200,
    yardsticks: true,
    threads: 1,
  });
  expect(test.statisticalParity).toBeLessThan(yardsticks.adapter.summary.statisticalParity.mean / 2);
});
