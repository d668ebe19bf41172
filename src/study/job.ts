// A job is one entrant in one run. It and its result are plain data, so either can be stored or sent elsewhere.

import { groupRuleOf } from "../data/index.ts";
import type { Baseline, Explanation } from "../explain/index.ts";
import { pacer } from "../io/index.ts";
import { METHODS } from "../methods/index.ts";
import type { ModelState } from "../model/index.ts";
import type { Blueprint, Method } from "../training/index.ts";
import { evaluateRun, type Outcome, type RunResult } from "./evaluation.ts";
import { explainRun } from "./explain-run.ts";
import { fitRecipe, type Trained } from "./fit-recipe.ts";
import type { Recipe } from "./recipe.ts";
import type { Run } from "./run.ts";
import { type SearchOutcome, type SearchPlan, tune } from "./tuning.ts";

/** A recipe whose method is named, and found again among a study's own. */
export type PlainRecipe = Omit<Recipe, "method"> & { readonly method: string };

export interface Job {
  /** The SHA-256 of the graph. */
  readonly data: string;
  readonly seed: number;
  readonly knownGroups?: number;
  readonly recipe: PlainRecipe;
  /** The settings among which validation chooses. */
  readonly search?: SearchPlan;
  /** Whether the result holds the model and its predictions. */
  readonly keepsModel?: boolean;
}

type PlainModel = Omit<ModelState, "blueprint"> & { readonly blueprint: Omit<Blueprint, "method"> };

export interface JobResult {
  readonly run: RunResult & { readonly search?: SearchOutcome };
  readonly kept?: Omit<Outcome, "result"> & { readonly model: PlainModel; readonly explanation: Explanation };
}

function modelOf(
  run: Run,
  { blueprint: { method, ...blueprint }, weights }: Trained,
  baseline: Baseline,
): PlainModel {
  const { linkRule, labels, schema } = run.graph;
  const { supervision, groupNames } = run.disclosure;
  return {
    blueprint,
    weights,
    encoding: blueprint.encoding,
    linkRule,
    groupRule: method.needsGroupsToPredict?.(blueprint.options) ? groupRuleOf(schema) : undefined,
    classes: { names: labels?.names ?? [], favourable: supervision.favourable },
    groupNames,
    baseline,
  };
}

export async function runJob(job: Job, method: Method, run: Run): Promise<JobResult> {
  const recipe = { ...job.recipe, method };
  const pause = pacer({ signal: run.options.signal });
  const { trained, search } = job.search
    ? await tune(run, recipe, job.search)
    : { trained: await fitRecipe(run, recipe), search: undefined };
  await pause();
  const { result, ...outcome } = await evaluateRun(run, trained, pause);
  await pause();
  const miss = `In some runs no trial of ${method.name} met the limit on the gaps, and the nearest was taken.`;
  const notes =
    search?.withinLimit === false && method !== METHODS.constant ? [...result.notes, miss] : result.notes;
  const kept = job.keepsModel ? await explainRun(run, trained, outcome.predictions, pause) : undefined;
  return {
    run: { ...result, notes, ...(search && { search }) },
    ...(kept && {
      kept: { ...outcome, explanation: kept.explanation, model: modelOf(run, trained, kept.baseline) },
    }),
  };
}
