// Searches a method's settings within one run. It reads validation nodes alone.
import { z } from "zod";
import { Draws } from "../draws.ts";
import { InputError } from "../errors.ts";
import { choose, excessOf } from "../policy/index.ts";
import type { Trial } from "../report/index.ts";
import type { SearchSpace } from "../training/index.ts";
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
  maxGap: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe(`limit on both validation gaps in a search (default: ${DEFAULT_MAX_GAP} for a fair method)`),
};

export type TuningOptions = z.output<z.ZodObject<typeof tuningFields>>;

type Point = Record<string, unknown>;

/** The same trials in every run, each of them one network. */
export interface SearchPlan {
  readonly space: SearchSpace;
  readonly maxGap?: number;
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
  const maxGap = tuning.maxGap ?? (recipe.method.fair ? DEFAULT_MAX_GAP : undefined);
  return { space, maxGap, trials: [...distinct.values()].slice(0, budget) };
}

export function describeRule({ maxGap }: SearchPlan): string {
  if (maxGap === undefined) return "the best AUC";
  const points = Number((100 * maxGap).toPrecision(6));
  return `the best AUC with the parity and equal opportunity gaps both at most ${points}%, or failing that the smallest gaps`;
}

export async function tune(run: Run, { method }: Recipe, plan: SearchPlan) {
  const fits: Trained[] = [];
  for (const { recipe } of plan.trials) fits.push(await fitRecipe(run, { ...recipe, method }));
  const validations = fits.map((fit) => fit.validation);
  const chosen = choose(validations, plan);
  const trials = plan.trials.map(({ settings }, index) => ({
    settings,
    validation: validations[index].metrics,
  }));
  const search: SearchOutcome = { trials, chosen, withinLimit: excessOf(validations[chosen], plan) === 0 };
  return { trained: fits[chosen], search };
}
