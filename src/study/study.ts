// A study is a list of jobs: every entrant, in every run. This is the one loop over seeds.

import type { Graph, Split } from "../data/index.ts";
import { Checkpoints } from "./checkpoints.ts";
import { describeEntrant, type Entrant, isBuiltIn } from "./entrants.ts";
import { type Job, type JobResult, runJob } from "./job.ts";
import { Run, type RunOptions } from "./run.ts";

export interface Study extends RunOptions {
  readonly graph: Graph;
  readonly sha256: string;
  readonly entrants: readonly Entrant[];
  readonly runs: number;
  /** Whether to keep the first entrant's model from the first run. */
  readonly keepsModel?: boolean;
  /** The folder that keeps finished results. */
  readonly checkpoints?: string;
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

/** `results` holds each entrant's, run by run. */
export async function runStudy(study: Study) {
  const { graph, entrants, runs, knownGroups, device, spmm } = study;
  const context = [study.sha256, graph.trainingCap, knownGroups, device, spmm];
  const checkpoints = study.checkpoints && (await Checkpoints.open<JobResult>(study.checkpoints, context));
  const results = entrants.map((): JobResult[] => []);
  const splits: Split[] = [];
  let resumed = 0;
  for (let index = 0; index < runs; index++) {
    await Run.with(graph, { ...study, seed: study.seed + index }, async (run) => {
      splits.push(run.disclosure.supervision.split);
      for (const [place, entrant] of entrants.entries()) {
        const job = jobOf(study, entrant, index);
        // The version does not vouch for a user's own code, so such a method is always trained anew.
        const store = (isBuiltIn(entrant) && checkpoints) || undefined;
        const key = [job.seed, describeEntrant(entrant)];
        const stored = await store?.read(key);
        const result = stored ?? (await runJob(job, entrant.recipe.method, run));
        if (stored) resumed++;
        else await store?.write(key, result);
        results[place].push(result);
      }
    });
  }
  return { results, splits, resumed };
}
