// A study is a list of jobs: every entrant, in every run. This lists them, resumes what it can, and picks the runner.

import { defaultThreads } from "../autograd/index.ts";
import type { Graph } from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import { manifest } from "../manifest.ts";
import { quoted } from "../wording.ts";
import { Checkpoints, fingerprint } from "./checkpoints.ts";
import { describeEntrant, type Entrant, isBuiltIn } from "./entrants.ts";
import type { Job, JobResult } from "./job.ts";
import { moduleOf } from "./method-modules.ts";
import type { RunOptions } from "./run.ts";
import { chooseLanes } from "./runners/lanes.ts";
import { runLocally } from "./runners/local.ts";
import type { RunnerOptions } from "./runners/options.ts";
import { loadQueue } from "./runners/queue/load.ts";
import { canStartThreads, runInThreads } from "./runners/threads.ts";
import { type Conditions, type Pending, plainJob, type Work } from "./runners/work.ts";

export interface Study extends RunOptions, RunnerOptions {
  readonly graph: Graph;
  readonly sha256: string;
  readonly entrants: readonly Entrant[];
  readonly runs: number;
  /** Whether to keep the first entrant's model from the first run. */
  readonly keepsModel?: boolean;
  /** The folder that keeps finished results. */
  readonly checkpoints?: string;
  /** A profile sees the calling thread alone. */
  readonly profile?: boolean;
}

interface ListedJob extends Pending {
  /** All that its result depends on, beside the study's context. */
  readonly key: unknown;
}

function conditionsOf({ knownGroups, device, spmm }: Study): Conditions {
  return { knownGroups, device, spmm } satisfies Record<keyof Conditions, unknown>;
}

function jobOf(
  { sha256, seed, knownGroups, entrants, keepsModel }: Study,
  entrant: Entrant,
  index: number,
): Job {
  const { recipe, plan } = entrant;
  return {
    data: sha256,
    seed: seed + index,
    knownGroups,
    recipe: { ...recipe, method: recipe.method.name },
    search: plan,
    keepsModel: keepsModel && index === 0 && entrant === entrants[0],
  };
}

function holdsFunction(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).some(holdsFunction);
  return typeof value === "function";
}

/** Seed by seed. Code that neither the version nor a module's hash vouches for is not sent, and not resumed. */
function listJobs(study: Study): ListedJob[] {
  const kinds = study.entrants.map((entrant) => {
    const { method } = entrant.recipe;
    const module = moduleOf(method);
    const description = describeEntrant(entrant);
    const travels = (isBuiltIn(entrant) || module !== undefined) && !holdsFunction(description);
    return { entrant, method, module, description, travels };
  });
  return Array.from({ length: study.runs * kinds.length }, (_, place) => {
    const { entrant, description, ...kind } = kinds[place % kinds.length];
    const job = jobOf(study, entrant, Math.floor(place / kinds.length));
    return { ...kind, place, job, key: [job.seed, description, kind.module?.sha256] };
  });
}

function runHere(work: Work, { jobs, profile, threads = defaultThreads() }: Study): Promise<void> {
  const travellers = work.pending.filter(({ travels }) => travels).length;
  const most = Math.min(work.pending.length, travellers + 1);
  const lanes = Math.min(jobs ?? chooseLanes(work, threads), most);
  if (lanes < 2 || profile || !canStartThreads()) return runLocally(work);
  return runInThreads(work, lanes, Math.max(1, Math.floor(threads / lanes)));
}

async function runElsewhere(work: Work, study: Study, listed: readonly ListedJob[], context: unknown) {
  const { queue = "", queueWait = 60, onNotice } = study;
  const stuck = work.pending.find(({ travels }) => !travels);
  if (stuck) {
    throw new InputError(
      `A queue carries no code, so it cannot run ${quoted(stuck.method.name)}. Load the method from a module with loadMethod, and give it plain options, or leave out ${option("queue")}.`,
    );
  }
  const id = fingerprint([manifest.version, context, listed.map(({ key }) => key)]);
  const data = { ...work.setting, jobs: listed.map(plainJob) };
  const { runOnQueue } = await loadQueue();
  return runOnQueue(work, { queue, queueWait, onNotice, id, data });
}

/** `results` holds each entrant's, run by run, and `workers` what a queue's workers computed on. */
export async function runStudy(study: Study) {
  const { entrants, threads, signal, onProgress, onJobs } = study;
  const { dispose, ...graph } = study.graph;
  const conditions = conditionsOf(study);
  const context = [study.sha256, graph.trainingCap, conditions];
  const checkpoints = study.checkpoints && (await Checkpoints.open<JobResult>(study.checkpoints, context));
  const storeOf = ({ travels }: ListedJob) => (travels && checkpoints) || undefined;

  const listed = listJobs(study);
  const results = new Map<number, JobResult>();
  for (const one of listed) {
    const stored = await storeOf(one)?.read(one.key);
    if (stored) results.set(one.place, stored);
  }
  const resumed = results.size;
  const report = () => onJobs?.({ done: results.size, total: listed.length });
  report();

  const pending = listed.filter(({ place }) => !results.has(place));
  async function finish(place: number, result: JobResult) {
    await storeOf(listed[place])?.write(listed[place].key, result);
    results.set(place, result);
    report();
  }
  const work: Work = { setting: { graph, conditions }, pending, finish, threads, signal, onProgress };
  let workers: Record<string, string>[] = [];
  if (study.queue === undefined) await runHere(work, study);
  else if (pending.length > 0) workers = await runElsewhere(work, study, listed, context);

  const resultsOf = (_: Entrant, column: number) =>
    Array.from({ length: study.runs }, (_, run) => results.get(run * entrants.length + column) as JobResult);
  return { results: entrants.map(resultsOf), resumed, workers };
}
