// `train`: one method, over one or more runs.
import { z } from "zod";
import { type Graph, hashGraph } from "../data/index.ts";
import { InputError } from "../errors.ts";
import { type Metrics, type Summary, summarise } from "../metrics/index.ts";
import type { Model } from "../model/index.ts";
import { parseOptions } from "../options.ts";
import { deviceOf, executionFields, profiled, profileField, repeatFields } from "../training/index.ts";
import type { Outcome, RunResult } from "./evaluation.ts";
import { describeRecipe, recipeSchema, resolveRecipe, withPretrained } from "./recipe.ts";
import { Run } from "./run.ts";

export const trainSchema = z.strictObject({
  ...recipeSchema.shape,
  ...repeatFields,
  yardsticks: z.boolean().default(false).describe("also train the unmitigated model, to compare with"),
  ...executionFields,
  profile: profileField,
});

/** The constant model costs nothing and looks perfectly fair, so every result stands beside it. */
const YARDSTICKS = ["adapter", "constant"] as const;

export type TrainOptions = z.input<typeof trainSchema>;

export interface MethodResult {
  readonly runs: readonly RunResult[];
  readonly summary: Summary;
}

/** What result.json holds. */
export interface TrainSummary extends MethodResult {
  readonly data: Pick<Graph, "name" | "summary" | "warnings"> & {
    /** Of the graph as it was loaded. */
    readonly sha256: string;
    readonly positive?: string;
    readonly favourable?: string;
  };
  /** Every setting that made the result, and where it was computed. */
  readonly config: ReturnType<typeof describeRecipe> & Record<string, unknown>;
  readonly yardsticks: Readonly<Record<string, MethodResult>>;
}

/** The model, the predictions and `test` are the first run's. */
export interface TrainResult extends TrainSummary, Omit<Outcome, "result"> {
  readonly model: Model;
  readonly test: Metrics;
}

export function methodResult(runs: readonly RunResult[]): MethodResult {
  return { runs, summary: summarise(runs.map((run) => run.test)) };
}

export function describeData(graph: Graph): TrainSummary["data"] {
  const { name, summary, warnings, labels } = graph;
  const positive = labels?.names.length === 2 ? labels.names[1] : undefined;
  return {
    name,
    summary,
    warnings,
    sha256: hashGraph(graph),
    positive,
    favourable: labels?.names[labels.favourable],
  };
}

export async function train(graph: Graph, given: TrainOptions = {}): Promise<TrainResult> {
  const options = parseOptions(trainSchema, given);
  return profiled(options, async () => trainRuns(graph, await withPretrained(given), options));
}

async function trainRuns(
  graph: Graph,
  given: TrainOptions,
  options: z.output<typeof trainSchema>,
): Promise<TrainResult> {
  const { seed, runs, knownGroups } = options;
  const recipe = resolveRecipe(given);
  if (given.pretrained && !recipe.pretrained) {
    throw new InputError(
      `${recipe.method.name} starts from no backbone. Leave out --pretrained, or choose another method.`,
    );
  }
  const yardsticks = (options.yardsticks ? YARDSTICKS : YARDSTICKS.slice(1))
    .filter((method) => method !== recipe.method.name)
    .map((method) => ({
      recipe: resolveRecipe({ ...given, method, methodOptions: {} }),
      runs: [] as RunResult[],
    }));

  const trainOnce = (index: number) =>
    Run.with(graph, { ...options, seed: seed + index }, async (run) => {
      const trained = await run.fit(recipe);
      for (const yardstick of yardsticks)
        yardstick.runs.push(run.test(await run.fit(yardstick.recipe)).result);
      return { ...run.test(trained), model: run.model(trained) };
    });

  const { result, ...first } = await trainOnce(0);
  const results = [result];
  while (results.length < runs) results.push((await trainOnce(results.length)).result);
  return {
    ...first,
    test: result.test,
    data: describeData(graph),
    config: { ...describeRecipe(recipe), seed, runs, knownGroups, computedOn: deviceOf(options).describe() },
    ...methodResult(results),
    yardsticks: Object.fromEntries(
      yardsticks.map((yardstick) => [yardstick.recipe.method.name, methodResult(yardstick.runs)]),
    ),
  };
}
