// From the options that a user gives to a full recipe: a method, its options, and every shared setting.
import { z } from "zod";
import { METHODS } from "../methods/index.ts";
import { parseOptions } from "../options.ts";
import { type Pretraining, pretrainingSchema } from "../pretrain/index.ts";
import type { Method } from "../training/index.ts";
import { keyOf, type Settings, settingsSchema } from "../training/settings.ts";

const PRESETS = {
  default: {},
  paper: {
    scaling: "min-max",
    sensitiveAsFeature: true,
    priorCorrection: false,
    skip: false,
    learningRate: 0.001,
  },
} satisfies Record<string, Partial<Settings>>;

const customMethod = z.custom<Method>(
  (given) => typeof given === "object" && given !== null && "create" in given,
  "expected a method's name, or what defineMethod returns",
);

export const methodSchema = z.union([keyOf(METHODS), customMethod]);

/** What applies to every method alike. */
export const sharedFields = {
  preset: keyOf(PRESETS)
    .default("default")
    .describe("paper: the paper's own settings, without our additions"),
  ...pretrainingSchema.shape,
  ...settingsSchema.shape,
};

export const recipeSchema = z.object({
  method: methodSchema.default("fprompt").describe("what to train"),
  methodOptions: z.record(z.string(), z.unknown()).default({}).describe("the method's own options"),
  ...sharedFields,
});

export type RecipeOptions = z.input<typeof recipeSchema>;

export interface Recipe {
  readonly method: Method;
  readonly preset: keyof typeof PRESETS;
  readonly options: unknown;
  readonly settings: Settings;
  readonly pretraining: Pretraining;
}

export function methodOf(given: z.output<typeof methodSchema>): Method {
  return typeof given === "string" ? METHODS[given] : given;
}

function optionsOf(method: Method, preset: Recipe["preset"], given: object): unknown {
  const schema = z.object({ methodOptions: method.options ?? z.strictObject({}) });
  const base = preset === "paper" ? method.paperOptions : {};
  return parseOptions(schema, { methodOptions: { ...base, ...given } }).methodOptions;
}

/** What the user gave wins over the preset, the preset over the method's defaults, and those over the usual ones. */
export function resolveRecipe(given: RecipeOptions): Recipe {
  const { preset, methodOptions, method: named } = parseOptions(recipeSchema, given);
  const method = methodOf(named);
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const layered = { ...method.defaults, ...PRESETS[preset], ...stated };
  return {
    method,
    preset,
    options: optionsOf(method, preset, methodOptions),
    settings: parseOptions(z.object(settingsSchema.shape), layered),
    pretraining: parseOptions(pretrainingSchema, layered),
  };
}

/** As plain data, under the names of the options that would make it again. */
export function describeRecipe({ method, preset, options, settings, pretraining }: Recipe) {
  return {
    method: method.name,
    preset,
    methodOptions: options,
    ...settings,
    ...(method.pretrained && pretraining),
  };
}
