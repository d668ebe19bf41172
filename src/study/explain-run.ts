// Explains the model that a run keeps. This chooses nothing, so it may read the test rows; what the model stores does not.

import { rowsWhere } from "../arrays.ts";
import { SPLIT_NAMES } from "../data/index.ts";
import { explainedOf, explanationOf, fitBaseline, populationOf } from "../explain/index.ts";
import type { Predictions } from "../model/index.ts";
import { type DeviceGraph, owning, Scorer } from "../training/index.ts";
import type { Trained } from "./fit-recipe.ts";
import type { Run } from "./run.ts";

export function explainRun(
  run: Run,
  { blueprint, weights, recipe }: Trained,
  { probabilities }: Predictions,
  pause: () => Promise<void>,
) {
  const { linkRule, attributes = [] } = run.graph;
  const { task } = run.prepare(recipe);
  const { split, favourable, classCount } = task.supervision;
  const seen = rowsWhere(split.length, (node) => SPLIT_NAMES[split[node]] !== "test");
  // Only its cells are read, and in the order of training where that is to be had.
  const graph = run.wholeGraph(recipe, false);
  return owning(run.device, async (owner) => {
    const scorer = owner.run(() => Scorer.restored(blueprint, weights));
    const model = explainedOf(scorer, blueprint, favourable, linkRule);
    const populationIn = (own: DeviceGraph, scores: Float32Array) =>
      populationOf(model, own, scores, blueprint.threshold);
    const everyone = populationIn(graph, graph.order.arrange(probabilities, classCount));
    await pause();
    // Under a split by date, later rows would reach the earlier ones' scores through their links.
    const earlier =
      graph === task.graph ? everyone : populationIn(task.graph, scorer.probabilities(task.graph));
    const baseline = owner.keep(() => fitBaseline(earlier, seen));
    await pause();
    return {
      baseline,
      explanation: owner.keep(() => explanationOf(everyone, baseline.reference, attributes)),
    };
  });
}
