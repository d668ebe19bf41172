// `search`: one method's settings, chosen on validation nodes within each run.
import { z } from "zod";
import type { Graph } from "../data/index.ts";
import { parseOptions } from "../options.ts";
import { executionFields, repeatFields } from "../training/index.ts";
import { alertsOf, policyOver } from "./alerts.ts";
import { type ComparedMethod, type ComparisonSummary, compare, compareSchema } from "./compare.ts";
import { type RecipeOptions, recipeSchema, resolveRecipe, withOptions, withPretrained } from "./recipe.ts";
import { runnerFields } from "./runners/options.ts";
import type { MethodResult, TrainSummary } from "./train.ts";
import { DEFAULT_TRIALS, tuningFields } from "./tuning.ts";

export const searchSchema = z.strictObject({
  ...tuningFields,
  trials: tuningFields.trials.unwrap().default(DEFAULT_TRIALS).describe("networks to train in each run"),
  ...recipeSchema.shape,
  ...repeatFields,
  checkpoints: compareSchema.shape.checkpoints,
  ...runnerFields,
  ...executionFields,
});

/** The options of `search`. */
export type SearchOptions = z.input<typeof searchSchema>;

/** What result.json holds. Each of the `runs` has its own trials and its own choice. */
export interface SearchSummary
  extends Pick<TrainSummary, "alerts" | "data" | "policy">,
    Pick<ComparisonSummary, "notes">,
    Pick<ComparedMethod, "runs" | "summary"> {
  readonly config: ComparedMethod["config"] & Record<string, unknown>;
  readonly yardsticks: Readonly<Record<string, MethodResult>>;
}

/** What `search` gives: the best settings, and each run's trials and test metrics. */
export interface SearchResult extends SearchSummary {
  /** The first run's choice, as options with which `train` makes that very model. */
  readonly best: RecipeOptions & { readonly seed: number; readonly knownGroups?: number };
  readonly resumed: number;
}

/** Tries settings of one method, and keeps those that do best on the validation nodes. */
export async function search(graph: Graph, given: SearchOptions = {}): Promise<SearchResult> {
  const { trials, seed, runs, knownGroups } = parseOptions(searchSchema, given);
  const { method, methodOptions, space, ...shared } = given;
  const methods = [{ method, methodOptions, space }];
  const { data, notes, resumed, ...comparison } = await compare(graph, { ...shared, trials, runs, methods });

  const { reference, ...repeats } = comparison.config;
  const { [reference]: searched, ...yardsticks } = comparison.methods;
  const outcome = searched.runs[0].search;
  const recipe = Object.fromEntries(Object.entries(given).filter(([name]) => name in recipeSchema.shape));
  const entered = {
    label: reference,
    recipe: resolveRecipe(await withPretrained(recipe)),
    runs: searched.runs,
  };
  return {
    alerts: alertsOf(entered),
    policy: policyOver(searched.runs),
    data,
    config: { ...searched.config, ...repeats },
    runs: searched.runs,
    summary: searched.summary,
    yardsticks,
    notes,
    best: { ...withOptions(recipe, outcome?.trials[outcome.chosen].settings ?? {}), seed, knownGroups },
    resumed,
  };
}
