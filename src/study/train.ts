// `train`: one method, over one or more runs.
import { z } from "zod";
import { auditInSteps, type Breakdown } from "../audit/index.ts";
import { checkGraph, type Graph, hashGraph } from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import type { Explanation } from "../explain/index.ts";
import { pacer } from "../io/index.ts";
import { METHODS } from "../methods/index.ts";
import { type Metrics, type Summary, summarise } from "../metrics/index.ts";
import { Model } from "../model/index.ts";
import { parseOptions } from "../options.ts";
import type { PolicyOutcome } from "../policy/index.ts";
import {
  type CurvePoint,
  deviceOf,
  executionFields,
  profiled,
  profileField,
  repeatFields,
} from "../training/index.ts";
import { alertsOf, policyOver } from "./alerts.ts";
import type { MeasuredRows, Outcome, RunResult } from "./evaluation.ts";
import type { JobResult } from "./job.ts";
import { describeRecipe, recipeSchema, resolveRecipe, withPretrained } from "./recipe.ts";
import { sideBySideFields } from "./runners/options.ts";
import { runStudy } from "./study.ts";
import { type UsedSettings, usedSettings } from "./used-settings.ts";

export const trainSchema = z.strictObject({
  ...recipeSchema.shape,
  ...repeatFields,
  yardsticks: z
    .boolean()
    .default(false)
    .describe("also train adapter, a graph model with no fairness aim, to compare with"),
  ...sideBySideFields,
  ...executionFields,
  profile: profileField,
});

/** The constant model costs nothing and looks perfectly fair, so every result stands beside it. */
const YARDSTICKS = ["adapter", "constant"] as const;

const UNCONSTRAINED = Object.fromEntries(
  ["maxParityGap", "maxOpportunityGap", "maxOddsGap", "maxGap", "minRatio", "increasing", "decreasing"].map(
    (name) => [name, undefined],
  ),
);

/** The options of `train`. A method or a preset may have other defaults for the shared settings. */
export type TrainOptions = z.input<typeof trainSchema>;

export interface MethodResult<Run = RunResult> {
  readonly runs: readonly Run[];
  readonly summary: Summary;
}

interface YardstickRun extends Pick<RunResult, "seed" | "test" | "measuredOn"> {
  readonly policy?: PolicyOutcome;
  readonly noBetterThanConstant?: boolean;
}

/** What result.json holds. */
export interface TrainSummary extends MethodResult {
  /** What to know before any figure, such as a missed limit. Usually empty. */
  readonly alerts: readonly string[];
  readonly data: Pick<Graph, "name" | "summary" | "warnings"> & {
    /** Of the graph as it was loaded. */
    readonly sha256: string;
    readonly positive?: string;
    readonly favourable?: string;
  };
  /** Every setting that made the result, and where it was computed. */
  readonly config: UsedSettings & Record<string, unknown>;
  readonly yardsticks: Readonly<Record<string, MethodResult<YardstickRun>>>;
  /** The first run's, but `met` is false if any run missed a limit. */
  readonly policy: PolicyOutcome;
  /** Of the first run's test rows, or a final model's held-out rows. */
  readonly audit: Breakdown;
  /** What the first run's model leans on. */
  readonly explanation: Explanation;
  readonly curve: readonly CurvePoint[];
  /** SHA-256, by what was hashed. */
  readonly hashes: Readonly<Record<string, string>>;
}

/** What `train` gives. The model, the predictions and `test` are the first run's. */
export interface TrainResult extends TrainSummary, Pick<Outcome, "predictions" | "split"> {
  readonly model: Model;
  readonly test: Metrics;
}

const unmitigatedRun = ({ seed, test, unmitigated = test, measuredOn }: RunResult) => ({
  seed,
  test: unmitigated,
  measuredOn,
});

/** The default model keeps its unmitigated self. Any other fair method needs `yardsticks` to show what it gained. */
export function needsYardstick(given: TrainOptions): boolean {
  const { method, options } = resolveRecipe(given);
  return Boolean(method.fair) && !isTwoBranched(method.name, options);
}

export const isTwoBranched = (method: string, options: unknown) =>
  method === METHODS.fprompt.name && Object(options).table === true;

async function auditOf(
  { attributes, ...rows }: MeasuredRows,
  { seed, noBetterThanConstant }: RunResult,
  pause: () => Promise<void>,
): Promise<Breakdown> {
  const audits = [];
  for (const attribute of [{}, ...(attributes ?? [])])
    audits.push({ ...(await auditInSteps({ ...rows, ...attribute }, seed, pause)), noBetterThanConstant });
  const [whole, ...each] = audits;
  return { ...whole, ...(attributes && { attributes: each }) };
}

export function methodResult<Run extends Pick<RunResult, "test">>(runs: readonly Run[]): MethodResult<Run> {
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

/** Trains a model on a graph, and measures it on held-out nodes. */
export async function train(graph: Graph, given: TrainOptions = {}): Promise<TrainResult> {
  const options = parseOptions(trainSchema, given);
  checkGraph(graph);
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
      `${recipe.method.name} starts from no backbone. Leave out ${option("pretrained")}, or choose another method.`,
    );
  }
  const yardsticks = (options.yardsticks ? YARDSTICKS : YARDSTICKS.slice(1))
    .filter((method) => method !== recipe.method.name)
    .map((method) => ({
      ...resolveRecipe({ ...given, ...UNCONSTRAINED, method, methodOptions: {} }),
      isCompared: method !== "constant",
    }));
  const entrants = [recipe, ...yardsticks].map((own) => ({ label: own.method.name, recipe: own }));
  const pause = pacer({ signal: options.signal });
  const data = describeData(graph);
  await pause();
  const { results } = await runStudy({ ...options, graph, sha256: data.sha256, entrants, keepsModel: true });

  const [own, ...others] = results.map((jobs) => methodResult(jobs.map(({ run }) => run)));
  const { model, testRows, ...first } = results[0][0].kept as NonNullable<JobResult["kept"]>;
  return {
    alerts: alertsOf({ ...entrants[0], runs: own.runs }),
    ...first,
    model: new Model({ ...model, blueprint: { ...model.blueprint, method: recipe.method } }),
    test: own.runs[0].test,
    data,
    config: {
      ...usedSettings(describeRecipe(recipe), recipe, own.runs),
      seed,
      runs,
      knownGroups,
      computedOn: deviceOf(options).describe(),
    },
    ...own,
    yardsticks: {
      ...(own.runs[0].unmitigated && { unmitigated: methodResult(own.runs.map(unmitigatedRun)) }),
      ...Object.fromEntries(others.map((result, place) => [yardsticks[place].method.name, result])),
    },
    policy: policyOver(own.runs),
    audit: await auditOf(testRows, own.runs[0], pause),
    hashes: { "data, as loaded": data.sha256 },
  };
}
