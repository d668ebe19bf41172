// Trains a recipe in a run: its backbone first, if it starts from one. It reads nothing of the test nodes' labels.

import { inTurns, pacer } from "../io/index.ts";
import type { Weights } from "../nn/index.ts";
import { pretrainBackbone } from "../pretrain/index.ts";
import { type Fit, fit, watcherOf } from "../training/index.ts";
import { type Recipe, resolveRecipe } from "./recipe.ts";
import type { Run } from "./run.ts";

export interface Trained extends Fit {
  readonly recipe: Recipe;
}

export async function fitRecipe(run: Run, given: Recipe): Promise<Trained> {
  const recipe = await atCommonShare(run, given);
  const { task, blueprint, transferred } = await inTurns(
    run.preparation(recipe),
    pacer({ signal: run.options.signal }),
  );
  const trained = await fit({
    blueprint,
    task,
    backbone: async () => transferred?.weights ?? pretrainedIn(run, recipe),
    isTransferred: transferred !== undefined,
    watcher: (stage) => watcherOf(run.options, stage),
  });
  return { ...trained, recipe };
}

/** One threshold gives each method another share. So compared methods take the share of the unmitigated default model. */
async function atCommonShare(run: Run, recipe: Recipe): Promise<Recipe> {
  const { threshold, falseApprovalCost, falseDenialCost, ...rest } = recipe.settings;
  const point = { threshold, falseApprovalCost, falseDenialCost };
  const isStated = (threshold ?? falseApprovalCost) !== undefined && recipe.preset !== "paper";
  if (!recipe.isCompared || !isStated || run.disclosure.supervision.groupCount === 0) return recipe;
  const key = JSON.stringify(point);
  const approve =
    run.shares.get(key) ??
    (await fitRecipe(run, resolveRecipe({ ...point, maxGap: 1 }))).validation.reading.share;
  run.shares.set(key, approve);
  return { ...recipe, settings: { ...rest, approve } };
}

async function pretrainedIn(run: Run, recipe: Recipe): Promise<Weights> {
  const { pretraining, settings } = recipe;
  const { graph } = run.prepare(recipe).task;
  const key = JSON.stringify([
    pretraining,
    settings.scaling,
    settings.sensitiveAsFeature,
    settings.increasing,
    settings.decreasing,
  ]);
  const watcher = watcherOf(run.options, "pre-training");
  const weights =
    run.backbones.get(key) ?? (await pretrainBackbone(graph, pretraining, run.options.seed, watcher));
  run.backbones.set(key, weights);
  return weights;
}
