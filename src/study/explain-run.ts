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
  const { linkRule, attributes = [] } = run.graph;
  const { task } = run.prepare(recipe);
  const { split, favourable, classCount } = task.supervision;
  const seen = rowsWhere(split.length, (node) => SPLIT_NAMES[split[node]] !== "test");
  // Only its cells are read, and in the order of training where that is to be had.
  const graph = run.wholeGraph(recipe, false);
  return scope(() => {
    const scorer = Scorer.restored(blueprint, weights);
    const model = explainedOf(scorer, blueprint, favourable, linkRule);
    const everyone = populationOf(
      model,
      graph,
      graph.order.arrange(probabilities, classCount),
      blueprint.threshold,
    );
    // Under a split by date, later rows would reach the earlier ones' scores through their links.
    const earlier =
      graph === task.graph
        ? everyone
        : populationOf(model, task.graph, scorer.probabilities(task.graph), blueprint.threshold);
    const baseline = fitBaseline(earlier, seen);
    return { baseline, explanation: explanationOf(everyone, baseline.reference, attributes) };
  }, run.device);
}
