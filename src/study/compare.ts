// `compare`: methods × runs. Within a run, all methods share the split and the pre-training.
import { z } from "zod";
import type { Graph, Split } from "../data/index.ts";
import { InputError } from "../errors.ts";
import { METHODS } from "../methods/index.ts";
import { METRIC_NAMES, type MetricName, type PairedDifference, pairedDifference } from "../metrics/index.ts";
import { parseOptions } from "../options.ts";
import { deviceOf, executionFields, repeatFields } from "../training/index.ts";
import { Checkpoints } from "./checkpoints.ts";
import { describeEntrant, type Entrant, type Entry, entrantsOf, isBuiltIn } from "./entrants.ts";
import type { RunResult } from "./evaluation.ts";
import { sharedFields } from "./recipe.ts";
import { Run } from "./run.ts";
import { describeData, type MethodResult, methodResult, type TrainSummary } from "./train.ts";
import { type SearchOutcome, tune, tuningFields } from "./tuning.ts";

const entry = z.custom<Entry>(
  (given) => typeof given === "string" || (typeof given === "object" && given !== null),
  "expected a method's name, what defineMethod returns, or { method, label, methodOptions }",
);

/** What applies to every method, unless its variant says otherwise. */
const commonFields = { trials: tuningFields.trials, maxGap: tuningFields.maxGap, ...sharedFields };

export const compareSchema = z.strictObject({
  methods: z.array(entry).min(1).optional(),
  reference: z.string().optional().describe("method that differences are taken from (default: the first)"),
  ...repeatFields,
  runs: repeatFields.runs.unwrap().default(5).describe("runs, with seeds counting up from the first"),
  ...commonFields,
  checkpoints: z.string().min(1).optional().describe("folder that keeps finished results, to resume from"),
  ...executionFields,
});

export type CompareOptions = z.input<typeof compareSchema>;

export interface ComparedRun extends RunResult {
  readonly search?: SearchOutcome;
}

export interface ComparedMethod extends MethodResult {
  readonly config: ReturnType<typeof describeEntrant>;
  readonly runs: readonly ComparedRun[];
  /** This method minus the reference, run by run. The reference has none. */
  readonly differences?: Readonly<Record<MetricName, PairedDifference | null>>;
}

/** What result.json holds. */
export interface ComparisonSummary {
  readonly data: TrainSummary["data"];
  readonly config: { readonly reference: string; readonly seed: number } & Record<string, unknown>;
  /** By label. */
  readonly methods: Readonly<Record<string, ComparedMethod>>;
  readonly notes: readonly string[];
}

export interface Comparison extends ComparisonSummary {
  /** One per run. */
  readonly splits: readonly Split[];
  /** How many results were read from the checkpoints. */
  readonly resumed: number;
}

async function measure(run: Run, { recipe, plan }: Entrant): Promise<ComparedRun> {
  if (!plan) return run.test(await run.fit(recipe)).result;
  const { trained, search } = await tune(run, plan);
  const { result } = run.test(trained);
  const miss = `In some runs no trial of ${recipe.method.name} met the limit on the gaps, and the nearest was taken.`;
  return { ...result, search, notes: search.withinLimit ? result.notes : [...result.notes, miss] };
}

/** A method that refuses the data does so before anything is trained: one that was named stops the comparison. */
function admit(run: Run, entrants: readonly Entrant[], named: boolean, notes: string[]): Entrant[] {
  return entrants.filter(({ label, recipe }) => {
    try {
      run.check(recipe);
      return true;
    } catch (error) {
      if (named || !(error instanceof InputError) || recipe.method === METHODS.constant) throw error;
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

export async function compare(graph: Graph, given: CompareOptions = {}): Promise<Comparison> {
  const options = parseOptions(compareSchema, given);
  const { methods, seed, runs, knownGroups } = options;
  const common = Object.fromEntries(Object.entries(given).filter(([name]) => name in commonFields));
  const listed = await entrantsOf(methods ?? (Object.keys(METHODS) as Entry[]), common);
  const notes: string[] = [];
  const entrants = await Run.with(graph, options, async (run) => admit(run, listed, Boolean(methods), notes));
  const reference = referenceOf(entrants, options.reference);

  const data = describeData(graph);
  const context = [data.sha256, graph.trainingCap, knownGroups, options.device, options.spmm];
  const folder = options.checkpoints;
  const checkpoints = folder ? await Checkpoints.open<ComparedRun>(folder, context) : undefined;
  const results = new Map(entrants.map(({ label }) => [label, [] as ComparedRun[]]));
  const splits: Split[] = [];
  let resumed = 0;
  for (let runSeed = seed; runSeed < seed + runs; runSeed++) {
    await Run.with(graph, { ...options, seed: runSeed }, async (run) => {
      splits.push(run.split);
      for (const entrant of entrants) {
        // The version does not vouch for a user's own code, so such a method is always trained anew.
        const store = isBuiltIn(entrant) ? checkpoints : undefined;
        const key = [runSeed, describeEntrant(entrant)];
        const kept = await store?.read(key);
        const result = kept ?? (await measure(run, entrant));
        if (kept) resumed++;
        else await store?.write(key, result);
        results.get(entrant.label)?.push(result);
      }
    });
  }

  const compared = entrants.map((entrant): [string, ComparedMethod] => {
    const [own, theirs] = [entrant.label, reference].map((label) => results.get(label) ?? []);
    const differences = own === theirs ? undefined : differencesOf(own, theirs);
    return [entrant.label, { config: describeEntrant(entrant), ...methodResult(own), differences }];
  });
  return {
    data,
    config: { reference, seed, runs, knownGroups, computedOn: deviceOf(options).describe() },
    methods: Object.fromEntries(compared),
    notes: [...new Set([...notes, ...[...results.values()].flat().flatMap((run) => run.notes)])],
    splits,
    resumed,
  };
}
