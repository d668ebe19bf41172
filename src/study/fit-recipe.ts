// Trains a recipe in a run: its backbone first, if it starts from one. It reads nothing of the test nodes' labels.

import type { Weights } from "../nn/index.ts";
import { pretrainBackbone } from "../pretrain/index.ts";
import { type Fit, fit, watcherOf } from "../training/index.ts";
import type { Recipe } from "./recipe.ts";
import type { Run } from "./run.ts";

export interface Trained extends Fit {
  readonly recipe: Recipe;
}

export async function fitRecipe(run: Run, recipe: Recipe): Promise<Trained> {
  const { task, blueprint, transferred } = run.prepare(recipe);
  const backbone = transferred?.weights ?? (recipe.method.pretrained ? await pretrainedIn(run, recipe) : {});
  return { ...(await fit(blueprint, task, backbone, watcherOf(run.options, recipe.method.name))), recipe };
}

async function pretrainedIn(run: Run, recipe: Recipe): Promise<Weights> {
  const { pretraining, settings } = recipe;
  const { graph } = run.prepare(recipe).task;
  const key = JSON.stringify([pretraining, settings.scaling, settings.sensitiveAsFeature]);
  const watcher = watcherOf(run.options, "pre-training");
  const weights =
    run.backbones.get(key) ?? (await pretrainBackbone(graph, pretraining, run.options.seed, watcher));
  run.backbones.set(key, weights);
  return weights;
}
