// `compare`: methods × runs. Within a run, all methods share the split and the pre-training.
import { z } from "zod";
import { scope } from "../autograd/index.ts";
import type { Graph, Split } from "../data/index.ts";
import { InputError } from "../errors.ts";
import { disclose } from "../groups/index.ts";
import { METHODS } from "../methods/index.ts";
import { METRIC_NAMES, type MetricName, type PairedDifference, pairedDifference } from "../metrics/index.ts";
import { parseOptions } from "../options.ts";
import { limitsOf } from "../policy/index.ts";
import { deviceOf, executionFields, type Method, repeatFields, Scorer } from "../training/index.ts";
import { type ComparedPolicy, judgeComparison } from "./alerts.ts";
import { type Curve, curveFields, curvesOf, sweepsOf } from "./curves.ts";
import { describeEntrant, type Entrant, type Entry, entrantsOf } from "./entrants.ts";
import type { RunResult } from "./evaluation.ts";
import type { JobResult } from "./job.ts";
import { sharedFields, withPretrained } from "./recipe.ts";
import { Run } from "./run.ts";
import { runnerFields } from "./runners/options.ts";
import { runStudy } from "./study.ts";
import { describeData, type MethodResult, methodResult, type TrainSummary } from "./train.ts";
import { tuningFields } from "./tuning.ts";
import { type UsedSettings, usedSettings } from "./used-settings.ts";

const entry = z.custom<Entry>(
  (given) => typeof given === "string" || (typeof given === "object" && given !== null),
  "expected a method's name, what defineMethod returns, or { method, label, methodOptions }",
);

const EVERY_METHOD = Object.values<Method>(METHODS).map((method) => ({ method, ifSuited: true }));

/** What applies to every method, unless its variant says otherwise. */
const commonFields = { trials: tuningFields.trials, ...sharedFields };

export const compareSchema = z.strictObject({
  methods: z.array(entry).min(1).optional(),
  reference: z.string().optional().describe("method that differences are taken from (default: the first)"),
  ...repeatFields,
  runs: repeatFields.runs.unwrap().default(5).describe("runs, with seeds counting up from the first"),
  ...commonFields,
  ...curveFields,
  checkpoints: z.string().min(1).optional().describe("folder that keeps finished results, to resume from"),
  ...runnerFields,
  ...executionFields,
});

/** The options of `compare`. */
export type CompareOptions = z.input<typeof compareSchema>;

export interface ComparedMethod extends MethodResult {
  readonly config: UsedSettings & Pick<ReturnType<typeof describeEntrant>, "search">;
  readonly runs: readonly JobResult["run"][];
  /** This method minus the reference, run by run. The reference has none. */
  readonly differences?: Readonly<Record<MetricName, PairedDifference | null>>;
}

/** What result.json holds. */
export interface ComparisonSummary {
  readonly alerts: TrainSummary["alerts"];
  readonly policy: ComparedPolicy;
  readonly data: TrainSummary["data"];
  readonly config: { readonly reference: string; readonly seed: number } & Record<string, unknown>;
  /** By label. */
  readonly methods: Readonly<Record<string, ComparedMethod>>;
  /** By label, where any were asked for. */
  readonly curves?: Readonly<Record<string, Curve>>;
  readonly notes: readonly string[];
}

/** What `compare` gives: each method's runs and their summary, and the splits that they shared. */
export interface Comparison extends ComparisonSummary {
  /** One per run. */
  readonly splits: readonly Split[];
  /** How many results were read from the checkpoints. */
  readonly resumed: number;
}

/** A method that refuses the data does so before anything is trained: one that was named stops the comparison. */
function admit(run: Run, entrants: readonly Entrant[], notes: string[]): Entrant[] {
  return entrants.filter(({ label, ifSuited, recipe }) => {
    try {
      scope(() => void Scorer.fresh(run.prepare(recipe).blueprint), run.device);
      return true;
    } catch (error) {
      if (!ifSuited || !(error instanceof InputError) || recipe.method === METHODS.constant) throw error;
      notes.push(`Left out ${label}: ${error.message}`);
      return false;
    }
  });
}

function differencesOf(runs: readonly RunResult[], reference: readonly RunResult[]) {
  const [ours, theirs] = [runs, reference].map((results) => results.map((run) => run.test));
  const differences = METRIC_NAMES.map((name) => [name, pairedDifference(ours, theirs, name)]);
  return Object.fromEntries(differences) as ComparedMethod["differences"];
}

function referenceOf(entrants: readonly Entrant[], label = entrants[0].label): string {
  const labels = entrants.map((entrant) => entrant.label);
  if (labels.includes(label)) return label;
  throw new InputError(
    `The reference "${label}" is not among the methods. Choose among ${labels.join(", ")}.`,
  );
}

function mixedWorkerNotes(workers: readonly Record<string, string>[]): string[] {
  const kinds = new Set(workers.map(({ threads, ...kind }) => Object.values(kind).join(" ")));
  if (kinds.size < 2) return [];
  return [
    `The workers differ (${[...kinds].sort().join("; ")}), so another run may differ in its last digits.`,
  ];
}

/** Trains several methods on the same splits and seeds, and measures their differences. */
export async function compare(graph: Graph, given: CompareOptions = {}): Promise<Comparison> {
  const options = parseOptions(compareSchema, given);
  const { methods = EVERY_METHOD, seed, runs, knownGroups } = options;
  const common = Object.fromEntries(Object.entries(given).filter(([name]) => name in commonFields));
  const shared = await withPretrained(common);
  const listed = await entrantsOf(methods, shared);
  const planned = await sweepsOf(methods, listed, shared, options);
  const notes: string[] = [];
  // The device that a queue's jobs ask for is the workers', and this machine need not have one.
  const here =
    options.queue === undefined ? options : { ...options, device: "cpu" as const, spmm: undefined };
  const entrants = await Run.with(graph, here, async (run) => admit(run, listed, notes));
  const reference = referenceOf(entrants, options.reference);
  const sweeps = planned.filter((sweep) => entrants.some(({ label }) => label === sweep.label));

  const data = describeData(graph);
  const { results, resumed, workers } = await runStudy({
    ...options,
    graph,
    sha256: data.sha256,
    entrants: [...entrants, ...sweeps.flatMap((sweep) => sweep.entrants)],
  });
  const runsOf = results.map((own) => own.map(({ run }) => run));
  const theirs = runsOf[entrants.findIndex(({ label }) => label === reference)];
  const compared = entrants.map((entrant, place): [string, ComparedMethod] => {
    const own = runsOf[place];
    const differences = own === theirs ? undefined : differencesOf(own, theirs);
    const config = usedSettings(describeEntrant(entrant), entrant.recipe, own);
    return [entrant.label, { config, ...methodResult(own), differences }];
  });
  const entered = entrants.map((entrant, place) => ({ ...entrant, runs: runsOf[place] }));
  return {
    ...judgeComparison(entered, limitsOf(options)),
    data,
    config: { reference, seed, runs, knownGroups, computedOn: workers[0] ?? deviceOf(here).describe() },
    methods: Object.fromEntries(compared),
    ...(sweeps.length > 0 && { curves: curvesOf(sweeps, runsOf.slice(entrants.length).map(methodResult)) }),
    notes: [
      ...new Set([...notes, ...mixedWorkerNotes(workers), ...runsOf.flat().flatMap((run) => run.notes)]),
    ],
    splits: Array.from(
      { length: runs },
      (_, run) => disclose(graph, seed + run, knownGroups).supervision.split,
    ),
    resumed,
  };
}
