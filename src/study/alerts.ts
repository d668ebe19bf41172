// What must be said before any figure: a useless model, a missed limit or share, or decisions that read a person's group.
import { METHODS } from "../methods/index.ts";
import {
  describeGaps,
  describeLimits,
  hasLimits,
  isSameShare,
  type Limits,
  type PolicyOutcome,
} from "../policy/index.ts";
import type { Standings } from "../report/index.ts";
import { listed, percent } from "../wording.ts";
import type { RunResult } from "./evaluation.ts";
import type { Recipe } from "./recipe.ts";

/** One row of a result: a recipe, and what came of it in each run. */
export interface Entered {
  readonly label: string;
  readonly recipe: Recipe;
  readonly runs: readonly RunResult[];
}

/** A method counts as meeting its limits only if it also does better than a constant model. */
export interface ComparedPolicy extends Standings {
  /** False if limits were stated and no method is in `metBy`. */
  readonly met: boolean;
}

const inRuns = (some: readonly unknown[], all: readonly unknown[]) =>
  all.length > 1 ? ` in ${some.length} of ${all.length} runs` : "";

const constantRuns = ({ runs }: Entered) => runs.filter((run) => run.noBetterThanConstant);

function constantAlert(entered: Entered): string[] {
  const some = constantRuns(entered);
  if (some.length === 0) return [];
  return [
    `These decisions are no better than a constant model's${inRuns(some, entered.runs)}, as far as the data shows. ` +
      "A constant model gives everyone the same decision and has no gaps, so small gaps here say nothing of fairness.",
  ];
}

function missAlert({ recipe: { method }, runs }: Entered): string[] {
  const missed = runs.filter(({ policy }) => !policy.met);
  if (missed.length === 0) return [];
  const { seed, policy } = missed[0];
  const { limits, frontier, chosen } = policy;
  const which = method.fair ? "The nearest model" : `${method.name} does not aim at fairness, and`;
  const rows = runs.length > 1 ? `the held-out rows of seed ${seed}` : "held-out rows";
  return [
    `The limits are not met${inRuns(missed, runs)}. The policy asks for ${describeLimits(limits)}. ` +
      `${which} has, on ${rows}: ${describeGaps(frontier[chosen], limits)}.`,
  ];
}

function missedShare({ policy: { share, rows }, strayShare }: RunResult): string | undefined {
  const { asked, given } = share;
  if (asked === undefined) return undefined;
  if (!isSameShare(given, asked, rows)) {
    return `${percent(given)}% are approved, not ${percent(asked)}%. Many people have the same score, and a threshold cannot part them.`;
  }
  if (strayShare === undefined) return undefined;
  return `${percent(strayShare)}% of the test rows are approved, not ${percent(asked)}%. They differ from the rows that set the threshold, and new people may too.`;
}

function shareAlert({ recipe, runs }: Entered, whose = ""): string[] {
  if (recipe.method === METHODS.constant) return [];
  const missed = runs.flatMap((run) => (run.noBetterThanConstant ? [] : (missedShare(run) ?? [])));
  if (missed.length === 0) return [];
  return [`The share of approvals is not met${whose}${inRuns(missed, runs)}: ${missed[0]}`];
}

const readsGroups = ({ method, options, settings }: Recipe) =>
  method !== METHODS.constant &&
  (settings.sensitiveAsFeature || Boolean(method.needsGroupsToPredict?.(options)));

const GROUP_READING =
  "These decisions read each person's group. Two people who are alike in all else can get different decisions, which the law may forbid.";

/** Of the one method that `train` or `search` ran. */
export function alertsOf(entered: Entered): string[] {
  const { recipe, runs } = entered;
  const reads = readsGroups(recipe) && runs[0].test.statisticalParity !== null;
  return [
    ...constantAlert(entered),
    ...missAlert(entered),
    ...shareAlert(entered),
    ...(reads ? [GROUP_READING] : []),
  ];
}

/** The first run's, but missed if any run missed it. */
export const policyOver = (runs: readonly RunResult[]): PolicyOutcome => ({
  ...runs[0].policy,
  met: runs.every(({ policy }) => policy.met),
});

/** Most methods cannot aim at a limit, so a comparison fails only if none of them meets it. */
export function judgeComparison(all: readonly Entered[], limits: Limits) {
  const rivals = all.filter(({ recipe }) => recipe.method !== METHODS.constant);
  const limited = rivals.filter(({ runs }) => hasLimits(runs[0].policy.limits));
  const meets = (one: Entered) => policyOver(one.runs).met && constantRuns(one).length < one.runs.length;
  const labels = (some: readonly Entered[]) => some.map(({ label }) => label);
  const metBy = labels(limited.filter(meets));
  const missedBy = labels(limited.filter((one) => !meets(one)));
  const policy: ComparedPolicy = { met: metBy.length > 0 || missedBy.length === 0, limits, metBy, missedBy };

  const constant = rivals.filter((one) => constantRuns(one).length > 0);
  const asked = hasLimits(limits) ? ` The policy asks for ${describeLimits(limits)}.` : "";
  const alerts = [
    constant.length > 0 &&
      `The decisions of ${listed(labels(constant), 20)} are no better than a constant model's in some or all runs, so their small gaps say nothing of fairness.`,
    !policy.met &&
      `The limits are not met. No method keeps them in every run, on held-out rows, with useful decisions.${asked}`,
    ...rivals.flatMap((one) => shareAlert(one, ` by ${one.label}`)),
  ].filter((alert) => alert !== false);
  return { alerts, policy };
}
