import { expect, test } from "vitest";
import { drawSplit, rowsIn } from "../../src/data/index.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { search } from "../../src/study/search.ts";
import { train } from "../../src/study/train.ts";
import { planSearch } from "../../src/study/tuning.ts";

const graph = syntheticLending({ nodes: 400 });
const quick = { epochs: 20, pretrainEpochs: 10, threads: 1 };
const space = { gapPenalty: [0, 2], learningRate: [0.005, 0.05], epsilon: ["none"] };

test("what the user fixes is not searched", () => {
  const { trials } = planSearch({ methodOptions: { tokens: 3 } }, {});
  expect(new Set(trials.map(({ recipe }) => recipe.options.tokens))).toEqual(new Set([3]));
});

test("each run makes its own choice, and train makes the same model from `best`", async () => {
  const result = await search(graph, { ...quick, space, runs: 2, seed: 4 });
  for (const { search: found, validation } of result.runs) {
    expect(found.trials).toHaveLength(4);
    expect(validation).toEqual(found.trials[found.chosen].validation);
  }
  expect(result.runs[0].search.trials).not.toEqual(result.runs[1].search.trials);
  expect((await train(graph, result.best)).test).toEqual(result.runs[0].test);
});

test("the test nodes' labels and groups change no trial and no choice", async () => {
  const split = drawSplit(graph, 0);
  const testRows = new Set(rowsIn(split, "test"));
  const flipped = (column) => ({
    ...column,
    codes: column.codes.map((code, row) => (testRows.has(row) ? 1 - code : code)),
  });
  const [plain] = (await search({ ...graph, split }, { ...quick, space })).runs;
  const other = { ...graph, split, labels: flipped(graph.labels), groups: flipped(graph.groups) };
  const [scrambled] = (await search(other, { ...quick, space })).runs;
  expect(scrambled.search).toEqual(plain.search);
  expect(scrambled.test.auc).toBeCloseTo(1 - plain.test.auc, 6);
});

test("a limit that no trial meets is said", async () => {
  const { notes } = await search(graph, {
    ...quick,
    method: "adapter",
    maxGap: 0,
    space: { learningRate: [0.05] },
  });
  expect(notes).toEqual([expect.stringMatching(/no trial of adapter met the limit/)]);
});

test.each([
  [{ lambda: [1] }, /"lambda"/],
  [{ tokens: [1, 2, 3, -1] }, /tokens/],
  [{ tokens: [] }, /space.tokens/],
  [{ pretrained: ["a", "b"] }, /a variant for each/],
])("the space %j is refused", async (bad, message) => {
  await expect(search(graph, { space: bad, trials: 1 })).rejects.toThrow(message);
});
