import { expect, test } from "vitest";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { METHODS } from "../../src/methods/index.ts";
import { compare } from "../../src/study/compare.ts";
import { comparisonFigures } from "../../src/study/comparison-output.ts";
import { sweepsOf } from "../../src/study/curves.ts";
import { describeEntrant, entrantsOf } from "../../src/study/entrants.ts";
import { train } from "../../src/study/train.ts";

const graph = syntheticLending({ nodes: 400 });
const quick = { epochs: 20, threads: 1, runs: 2 };

test("each point of a curve is what train gives at that weight, and the table keeps its rows", async () => {
  const methods = ["fairgnn", { label: "a<b", method: "mlp", methodOptions: { ridge: 2 } }];
  const sweep = { "a<b.learningRate": [0.01, 0.1] };
  const result = await compare(graph, { ...quick, methods, curves: true, sweep });
  expect(Object.keys(result.methods)).toEqual(["fairgnn", "a<b", "constant"]);
  expect(result.curves.fairgnn.points.map(({ value }) => value)).toEqual(
    METHODS.fairgnn.fairnessWeight.values,
  );
  const runsOf = async (options) => (await train(graph, { ...quick, ...options })).runs;
  expect(result.curves.fairgnn.points[3].runs).toEqual(
    await runsOf({ method: "fairgnn", methodOptions: { alpha: 10 } }),
  );
  expect(result.curves["a<b"].points[1].runs).toEqual(
    await runsOf({ method: "mlp", methodOptions: { ridge: 2 }, learningRate: 0.1 }),
  );

  const image = (await comparisonFigures(JSON.parse(JSON.stringify(result))))["auc-parity.svg"];
  expect(image).toMatch(
    /^<svg xmlns=.*sample SD.*fairgnn: alpha 0 to 30.*a&\S+;b: learningRate 0.01 to 0.1/s,
  );
  // Two bars at each of the seven points.
  expect(image.match(/opacity="0.35"/g)).toHaveLength(14);
  expect(image).not.toContain("NaN");
});

test("every value of every built-in weight is valid, and changes the recipe", async () => {
  const names = Object.keys(METHODS);
  const sweeps = await sweepsOf(names, await entrantsOf(names, {}), {}, { curves: true, sweep: {} });
  expect(sweeps.map(({ label }) => label)).toEqual(expect.arrayContaining(["fprompt", "fairgnn", "nifty"]));
  for (const { label, entrants } of sweeps) {
    const recipes = new Set(entrants.map((entrant) => JSON.stringify(describeEntrant(entrant))));
    expect(recipes.size, label).toBe(entrants.length);
  }
});

test("a search along a curve leaves the weight alone", async () => {
  const methods = [{ method: "fairgnn", space: { alpha: [1, 2], beta: [0.1, 1] } }];
  const options = { curves: false, sweep: { "fairgnn.alpha": [7] } };
  const [{ entrants }] = await sweepsOf(methods, await entrantsOf(methods, {}), {}, options);
  expect(entrants[0].plan.trials.map(({ recipe }) => recipe.options.alpha)).toEqual([7, 7]);
});

test.each([
  [{ curves: true }, /None of these methods has a fairness weight/],
  [{ sweep: { ridge: [1] } }, /"ridge" must start with .*"mlp"/],
  [{ sweep: { "mlp.ridge": [-1] } }, /^mlp at ridge = -1: /],
  [{ sweep: { "mlp.ridge": [1], "mlp.dropout": [0] } }, /second weight/],
])("%j is refused", async (options, message) => {
  await expect(compare(graph, { methods: ["mlp"], ...options })).rejects.toThrow(message);
});
