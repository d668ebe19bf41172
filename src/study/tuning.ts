// Searches a method's settings within one run. It reads validation nodes alone.
import { z } from "zod";
import { Draws } from "../draws.ts";
import { InputError } from "../errors.ts";
import { describeLimits, excessOf, hasLimits, type Limits, limitsOf } from "../policy/index.ts";
import type { Trial } from "../report/index.ts";
import { chooseAmong, type SearchSpace } from "../training/index.ts";
import { fitRecipe, type Trained } from "./fit-recipe.ts";
import { type Recipe, type RecipeOptions, resolveRecipe, withOptions } from "./recipe.ts";
import type { Run } from "./run.ts";

export const DEFAULT_TRIALS = 12;
const DEFAULT_MAX_GAP = 0.05;
const MOST_POINTS = 100_000;

/** For a method that names no space of its own. */
const OPTIMISER_SPACE = { learningRate: [0.001, 0.005, 0.01, 0.02], weightDecay: [1e-5, 1e-3, 1e-2] };

export const tuningFields = {
  space: z
    .record(z.string(), z.array(z.unknown()).min(1))
    .optional()
    .describe("values to try for an option or a setting, as in lambda1=0.1,1 (default: the method's own)"),
  trials: z.int().min(1).max(1000).optional().describe("networks that a search trains per method and run"),
};

export type TuningOptions = z.output<z.ZodObject<typeof tuningFields>>;

type Point = Record<string, unknown>;

/** The same trials in every run, each of them one network. */
export interface SearchPlan {
  readonly space: SearchSpace;
  readonly limits: Limits;
  readonly trials: readonly { readonly settings: Point; readonly recipe: Omit<Recipe, "method"> }[];
}

export interface SearchOutcome {
  readonly trials: readonly Trial[];
  /** An index into `trials`. */
  readonly chosen: number;
  /** False where no trial met the limit, and the nearest was taken. */
  readonly withinLimit: boolean;
}

function gridOf(space: SearchSpace): Point[] {
  const axes = Object.entries(space);
  if (axes.reduce((size, [, values]) => size * values.length, 1) > MOST_POINTS)
    throw new InputError(`The space has over ${MOST_POINTS} combinations. Give fewer values.`);
  return axes.reduce<Point[]>(
    (points, [name, values]) =>
      points.flatMap((point) => values.map((value) => ({ ...point, [name]: value }))),
    [{}],
  );
}

/** A method's own space, less what the user has fixed. */
function defaultSpace(given: RecipeOptions, { method }: Recipe): SearchSpace {
  const stated: Point = { ...given, ...given.methodOptions };
  const axes = Object.entries(method.searchSpace ?? OPTIMISER_SPACE);
  return Object.fromEntries(axes.filter(([name]) => stated[name] === undefined));
}

/** A method that has candidates would train several networks at one point, so each is a trial. */
function trialsAt(given: RecipeOptions, point: Point, space: SearchSpace): SearchPlan["trials"] {
  const { method, ...recipe } = resolveRecipe(withOptions(given, point));
  const candidates = method.candidates?.(recipe.options) ?? [recipe.options];
  return candidates.map((options) => {
    const values: Point = { ...given, ...recipe.settings, ...recipe.pretraining, ...(options as Point) };
    const picked = Object.keys(options as Point).filter((name) =>
      candidates.some((other) => (other as Point)[name] !== values[name]),
    );
    const settings = [...Object.keys(space), ...picked].map((name) => [name, point[name] ?? values[name]]);
    return { settings: Object.fromEntries(settings), recipe: { ...recipe, options } };
  });
}

/** A method's own space is entered at its defaults; the other points come in a fixed random order. */
export function planSearch(given: RecipeOptions, tuning: TuningOptions): SearchPlan {
  const recipe = resolveRecipe(given);
  const { trials: budget = DEFAULT_TRIALS, space = defaultSpace(given, recipe) } = tuning;
  if ("pretrained" in space)
    throw new InputError("To try several backbone files, compare a variant for each.");
  // A bad value is refused now, even if no trial would have drawn it.
  for (const [name, values] of Object.entries(space)) {
    for (const value of values) resolveRecipe(withOptions(given, { [name]: value }));
  }
  const points = new Draws(0, "search").shuffle(gridOf(space));
  const distinct = new Map<string, SearchPlan["trials"][number]>();
  for (const point of tuning.space ? points : [{}, ...points]) {
    if (distinct.size >= budget) break;
    for (const trial of trialsAt(given, point, space)) distinct.set(JSON.stringify(trial.settings), trial);
  }
  const stated = limitsOf(recipe.settings);
  const limits = hasLimits(stated) || !recipe.method.fair ? stated : limitsOf({ maxGap: DEFAULT_MAX_GAP });
  return { space, limits, trials: [...distinct.values()].slice(0, budget) };
}

export function describeRule({ limits }: SearchPlan): string {
  if (!hasLimits(limits)) return "the best AUC";
  return `the best AUC with ${describeLimits(limits)}, or failing that the nearest miss`;
}

export async function tune(run: Run, { method, isCompared }: Recipe, plan: SearchPlan) {
  const fits: Trained[] = [];
  for (const { recipe } of plan.trials) fits.push(await fitRecipe(run, { ...recipe, method, isCompared }));
  const validations = fits.map((fit) => fit.validation);
  const chosen = chooseAmong(validations, plan);
  const trials = plan.trials.map(({ settings }, index) => ({
    settings,
    validation: validations[index].metrics,
  }));
  const search: SearchOutcome = {
    trials,
    chosen,
    withinLimit: excessOf(validations[chosen].reading.gaps, plan.limits) === 0,
  };
  return { trained: fits[chosen], search };
}
