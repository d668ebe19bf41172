// Checks a library's results against ours, and then times it. Each peer does so in a process of its own.
import { readFileSync } from "node:fs";
import { deserialize } from "node:v8";
import { requireAgreement } from "../support/agreement.ts";
import { medianMs, timed } from "../support/timing.ts";
import { digest, type Kind, type Library, type Problem } from "./problem.ts";

export interface Contest {
  readonly problems: readonly Problem[];
  /** For timing each problem. */
  readonly budgetMs: number;
}

/** Median milliseconds, by the problem's name. */
export type Times = Record<string, number>;

const LEAST_CALLS = 5;
/** Work that takes this long varies little, and is timed once. */
const SLOW_MS = 1000;

async function timeProblem<Result, OfKind extends Kind>(
  library: Library<Result>,
  { name, kind, inputs, expected, tolerance }: Problem<OfKind>,
  budgetMs: number,
): Promise<number> {
  const work = library.prepare[kind](inputs);
  let slow = true;
  for (const wanted of expected) {
    const [ms, result] = await timed(work);
    requireAgreement(name, digest(inputs, library.read(result)), wanted, tolerance);
    library.free(result);
    slow &&= ms > SLOW_MS;
  }
  const ms = await medianMs(() => library.free(work()), slow ? 1 : LEAST_CALLS, budgetMs);
  library.clear();
  return ms;
}

export async function compete<Result>(library: Library<Result>, { problems, budgetMs }: Contest) {
  const times: Times = {};
  for (const problem of problems) times[problem.name] = await timeProblem(library, problem, budgetMs);
  return times;
}

export const readContest = (path: string): Contest => deserialize(readFileSync(path));
