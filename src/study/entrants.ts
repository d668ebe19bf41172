// The rows of a comparison: from the list of methods that a user gives, to a labelled recipe each.
import { z } from "zod";
import { InputError, option } from "../errors.ts";
import { METHODS } from "../methods/index.ts";
import { parseOptions } from "../options.ts";
import type { Method } from "../training/index.ts";
import { describeRecipe, type Recipe, recipeSchema, resolveRecipe, withPretrained } from "./recipe.ts";
import { describeRule, planSearch, type SearchPlan, tuningFields } from "./tuning.ts";

export const variantSchema = z.strictObject({
  label: z.string().min(1).optional(),
  /** Where the method refuses the data, it is left out with a note, and the comparison goes on. */
  ifSuited: z.boolean().optional(),
  ...recipeSchema.shape,
  ...tuningFields,
});

/** A method with options, settings or a search of its own. Two variants of one method need labels. */
export type Variant = z.input<typeof variantSchema>;

export type Entry = keyof typeof METHODS | Method | Variant;

export interface Entrant {
  readonly label: string;
  readonly ifSuited?: boolean;
  readonly recipe: Recipe;
  readonly plan?: SearchPlan;
}

/** What result.json says of an entrant: all that its results depend on, but for the data and the seeds. */
export function describeEntrant({ recipe, plan }: Entrant) {
  const search = plan && { rule: describeRule(plan), trials: plan.trials.length, space: plan.space };
  return { ...describeRecipe(recipe), ...(search && { search }) };
}

export const isBuiltIn = ({ recipe }: Entrant) => Object.values<Method>(METHODS).includes(recipe.method);

export async function entrantOf(entry: Entry, shared: Variant): Promise<Entrant> {
  const own = typeof entry === "string" || "create" in entry ? { method: entry } : entry;
  if (typeof own.method === "string" && !Object.hasOwn(METHODS, own.method)) {
    throw new InputError(
      `There is no method "${own.method}". Choose among ${Object.keys(METHODS).join(", ")}.`,
    );
  }
  const stated = Object.entries(own).filter(([, value]) => value !== undefined);
  const { label, ifSuited, space, trials, ...options }: Variant = {
    ...shared,
    ...Object.fromEntries(stated),
  };
  try {
    parseOptions(variantSchema, own);
    const given = await withPretrained(options);
    const recipe = { ...resolveRecipe(given), isCompared: true };
    const searches = space !== undefined || trials !== undefined;
    const plan = searches ? planSearch(given, { space, trials }) : undefined;
    return { label: label ?? recipe.method.name, ifSuited, recipe, plan };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const name = label ?? (typeof own.method === "object" ? own.method.name : own.method);
    throw new InputError(`${name ?? "fprompt"}: ${error.message}`);
  }
}

/** The constant model looks perfectly fair, so it joins every comparison. */
export async function entrantsOf(entries: readonly Entry[], common: Variant): Promise<Entrant[]> {
  const shared = await withPretrained(common);
  const entrants = await Promise.all(entries.map((entry) => entrantOf(entry, shared)));
  if (!entrants.some(({ recipe }) => recipe.method === METHODS.constant))
    entrants.push(await entrantOf("constant", shared));
  if (shared.pretrained && !entrants.some(({ recipe }) => recipe.pretrained))
    throw new InputError(`None of these methods starts from a backbone. Leave out ${option("pretrained")}.`);
  const labels = entrants.map(({ label }) => label);
  const repeated = labels.find((label, index) => labels.indexOf(label) !== index);
  if (repeated)
    throw new InputError(`Two methods are both called "${repeated}". Give one a label of its own.`);
  return entrants;
}
