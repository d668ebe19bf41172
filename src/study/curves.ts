// Trade-off curves: each method is trained again at several values of its own fairness weight.
import { z } from "zod";
import { InputError, option } from "../errors.ts";
import type { FairnessWeight } from "../training/index.ts";
import { listed, quoted } from "../wording.ts";
import { type Entrant, type Entry, entrantOf, type Variant } from "./entrants.ts";
import { withOptions } from "./recipe.ts";
import type { MethodResult } from "./train.ts";

export const curveFields = {
  curves: z.boolean().default(false).describe("also train each method along its own fairness weight"),
  sweep: z
    .record(z.string(), z.array(z.unknown()).min(1))
    .default({})
    .describe("another weight or other values for one method's curve, as in fairgnn.alpha=0,1,10"),
};

type CurveOptions = z.output<z.ZodObject<typeof curveFields>>;

/** One method's results along its fairness weight. */
export interface Curve {
  /** The name of the option that varies. */
  readonly weight: string;
  readonly points: readonly (MethodResult & { readonly value: unknown })[];
}

export interface Sweep {
  readonly label: string;
  readonly weight: FairnessWeight;
  /** One for each of the weight's values. */
  readonly entrants: readonly Entrant[];
}

function givenWeights({ sweep }: CurveOptions, labels: readonly string[]): Map<string, FairnessWeight> {
  const weights = new Map<string, FairnessWeight>();
  for (const [path, values] of Object.entries(sweep)) {
    const dot = path.lastIndexOf(".");
    const label = path.slice(0, Math.max(dot, 0));
    const problem = `In ${option("sweep")}, ${quoted(path)}`;
    if (!labels.includes(label))
      throw new InputError(`${problem} must start with a dot after one of ${listed(labels, 20)}.`);
    if (weights.has(label))
      throw new InputError(`${problem} is a second weight for one method. Give it a variant of its own.`);
    weights.set(label, { name: path.slice(dot + 1), values });
  }
  return weights;
}

function variantAt(entry: Entry, label: string, name: string, value: unknown): Variant {
  const own: Variant = typeof entry === "string" || "create" in entry ? { method: entry } : entry;
  // A search at this point tries the other options only.
  const { [name]: _, ...space } = own.space ?? {};
  const fixed = { ...own, label: `${label} at ${name} = ${value}`, space: own.space && space };
  return withOptions(fixed, { [name]: value });
}

/** `entrants` are those that `entries` gave, in their order, and `shared` is what applies to them all. */
export async function sweepsOf(
  entries: readonly Entry[],
  entrants: readonly Entrant[],
  shared: Variant,
  options: CurveOptions,
): Promise<Sweep[]> {
  const labels = entrants.slice(0, entries.length).map(({ label }) => label);
  const weights = givenWeights(options, labels);
  const sweeps: Sweep[] = [];
  for (const [place, label] of labels.entries()) {
    const weight = weights.get(label) ?? (options.curves && entrants[place].recipe.method.fairnessWeight);
    if (!weight) continue;
    const variants = weight.values.map((value) => variantAt(entries[place], label, weight.name, value));
    const points = await Promise.all(variants.map((variant) => entrantOf(variant, shared)));
    sweeps.push({ label, weight, entrants: points });
  }
  if (options.curves && sweeps.length === 0)
    throw new InputError(`None of these methods has a fairness weight. Name one in ${option("sweep")}.`);
  return sweeps;
}

/** `results` holds those of all the sweeps' entrants, in their order. */
export function curvesOf(sweeps: readonly Sweep[], results: readonly MethodResult[]): Record<string, Curve> {
  let next = 0;
  const curves = sweeps.map(({ label, weight: { name, values } }) => [
    label,
    { weight: name, points: values.map((value) => ({ value, ...results[next++] })) },
  ]);
  return Object.fromEntries(curves);
}
