// Explains the model that a run keeps. This chooses nothing, so it may read the test rows; what the model stores does not.

import { rowsWhere } from "../arrays.ts";
import { scope } from "../autograd/index.ts";
import { SPLIT_NAMES } from "../data/index.ts";
import { explainedOf, explanationOf, fitBaseline, populationOf } from "../explain/index.ts";
import type { Predictions } from "../model/index.ts";
import { Scorer } from "../training/index.ts";
import type { Trained } from "./fit-recipe.ts";
import type { Run } from "./run.ts";
export function explainRun(
  run: Run,
  { blueprint, weights, recipe }: Trained,
  { probabilities }: Predictions,
) {
  const { linkRule, later, attributes = [] } = run.graph;
  const { split, favourable, classCount } = run.disclosure.supervision;
  // Only its cells are read, and in the order of training where that is to be had.
  const graph = run.wholeGraph(recipe, false);
  const { rows } = graph.order;
  const seen = rowsWhere(
    rows.length,
    (node) => SPLIT_NAMES[split[rows[node]]] !== "test" && !later?.[rows[node]],
  );
  return scope(() => {
    const model = explainedOf(Scorer.restored(blueprint, weights), blueprint, favourable, linkRule);
    const population = populationOf(
      model,
      graph,
      graph.order.arrange(probabilities, classCount),
      blueprint.threshold,
    );
    const baseline = fitBaseline(population, seen);
    return { baseline, explanation: explanationOf(population, baseline.reference, attributes) };
  }, run.device);
}
