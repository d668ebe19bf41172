// What a runner is given: a study's jobs with all that they need, as plain data, and somewhere to put each result.
import type { Graph } from "../../data/index.ts";
import { InputError } from "../../errors.ts";
import { METHODS } from "../../methods/index.ts";
import type { Execution, Method } from "../../training/index.ts";
import { quoted } from "../../wording.ts";
import type { Job, JobResult } from "../job.ts";
import { type MethodModule, moduleOf } from "../method-modules.ts";
import type { RunOptions } from "../run.ts";

/** The options of a run that its results depend on, but for the seed. */
export type Conditions = Omit<RunOptions, "seed" | "threads" | "signal" | "onProgress">;

/** What all of a study's jobs have in common. */
export interface Setting {
  readonly graph: Omit<Graph, "dispose">;
  readonly conditions: Conditions;
}

export interface PlacedJob {
  /** Its number in the study. */
  readonly place: number;
  readonly job: Job;
  /** Where its method is, unless that is built in. */
  readonly module?: MethodModule;
}

/** A job that is still to do, as the calling thread sees it. */
export interface Pending extends PlacedJob {
  readonly method: Method;
  /** Whether another thread or machine can run it. */
  readonly travels: boolean;
}

export interface Work extends Pick<Execution, "threads" | "signal" | "onProgress"> {
  readonly setting: Setting;
  /** Seed by seed. */
  readonly pending: readonly Pending[];
  finish(place: number, result: JobResult): Promise<void>;
}

export const plainJob = ({ place, job, module }: PlacedJob): PlacedJob => ({ place, job, module });

/**
 * The jobs of each seed, in the order in which to hand them out. The first pre-trains, and those that need no
 * backbone come next, so that others who join in have something to do until the backbone is there to share.
 */
export function bySeed(pending: readonly Pending[]): Pending[][] {
  const seeds = new Map<number, Pending[]>(pending.map(({ job }) => [job.seed, []]));
  for (const one of pending) seeds.get(one.job.seed)?.push(one);
  return [...seeds.values()].map((jobs) => {
    const tuned = jobs.filter(({ method }) => method.pretrained);
    return [...tuned.slice(0, 1), ...jobs.filter(({ method }) => !method.pretrained), ...tuned.slice(1)];
  });
}

/** A built-in method, or one of `loaded` that has the very code that the job asks for. */
export function methodFor({ job, module }: PlacedJob, loaded: readonly Method[], remedy: string): Method {
  const name = job.recipe.method;
  const method = module
    ? loaded.find((own) => moduleOf(own)?.sha256 === module.sha256)
    : Object.values<Method>(METHODS).find((builtIn) => builtIn.name === name);
  if (method) return method;
  const hasOther = loaded.some((own) => own.name === name);
  throw new InputError(
    `A worker has ${hasOther ? "other code for the" : "no"} method ${quoted(name)}. ${remedy}`,
  );
}

/** An error as plain data, since a copy of one loses its class. */
export type Failure = Pick<Error, "name" | "message" | "stack">;

export function failureOf(error: unknown): Failure {
  const { name, message, stack } = error instanceof Error ? error : new Error(String(error));
  return { name, message, stack };
}

export function errorOf(failure: Failure): Error {
  return Object.assign(failure.name === "InputError" ? new InputError() : new Error(), failure);
}
