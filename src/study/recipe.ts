// From the options that a user gives to a full recipe: a method, its options, and every shared setting.
import { z } from "zod";
import { InputError, option } from "../errors.ts";
import { METHODS } from "../methods/index.ts";
import { loadBackbone, notFromPyg, PretrainedBackbone, pygFields } from "../model/index.ts";
import { parseOptions } from "../options.ts";
import { checkPolicy, POINT_OPTIONS } from "../policy/index.ts";
import { type Pretraining, pretrainingSchema } from "../pretrain/index.ts";
import { customMethod, keyOf, type Method, type Settings, settingsSchema } from "../training/index.ts";

const PRESETS = {
  default: {},
  paper: {
    scaling: "min-max",
    sensitiveAsFeature: true,
    priorCorrection: false,
    skip: false,
    learningRate: 0.001,
    pretrainEpochs: 200,
    pretrainLearningRate: 0.001,
  },
} satisfies Record<string, Partial<Settings & Pretraining>>;

export const methodSchema = z.union([keyOf(METHODS), customMethod]);

/** What applies to every method alike. */
export const sharedFields = {
  preset: keyOf(PRESETS)
    .default("default")
    .describe("paper: the paper's own settings, without our additions"),
  ...pretrainingSchema.shape,
  pretrained: z
    .union([z.string().min(1), z.instanceof(PretrainedBackbone)])
    .optional()
    .describe("file of a backbone to start from, written by fprompt pretrain or saved from PyG"),
  pretrainedKeys: pygFields.keys,
  pretrainedColumns: pygFields.columns,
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
  /** In place of pre-training. */
  readonly pretrained?: PretrainedBackbone;
  /** It stands beside other methods, and so must approve as many as they do. */
  readonly isCompared?: boolean;
}

export function methodOf(given: z.output<typeof methodSchema>): Method {
  return typeof given === "string" ? METHODS[given] : given;
}

function optionsOf(method: Method, preset: Recipe["preset"], given: object): unknown {
  const schema = z.object({ methodOptions: method.options ?? z.strictObject({}) });
  const base = preset === "paper" ? method.paperOptions : {};
  return parseOptions(schema, { methodOptions: { ...base, ...given } }).methodOptions;
}

/** Sets options by name alone: each is the method's own, or else a shared setting. */
export function withOptions<Given extends RecipeOptions>(given: Given, values: object): Given {
  const schema = methodOf(given.method ?? "fprompt")?.options;
  const isOwn = ([name]: [string, unknown]) =>
    !Object.hasOwn(sharedFields, name) || (schema instanceof z.ZodObject && name in schema.shape);
  const entries = Object.entries(values);
  return {
    ...given,
    ...Object.fromEntries(entries.filter((entry) => !isOwn(entry))),
    methodOptions: { ...given.methodOptions, ...Object.fromEntries(entries.filter(isOwn)) },
  };
}

/** Reads the file that `pretrained` names. Options pass through here before `resolveRecipe`. */
export async function withPretrained<Given extends RecipeOptions>(given: Given): Promise<Given> {
  const { pretrained, pretrainedKeys: keys, pretrainedColumns: columns, scaling, slope, lastSlope } = given;
  if (typeof pretrained === "string") {
    const backbone = await loadBackbone(pretrained, { keys, columns, scaling, slope, lastSlope });
    return { ...given, pretrained: backbone, pretrainedKeys: undefined, pretrainedColumns: undefined };
  }
  if (keys || columns) throw notFromPyg();
  return given;
}

/** The architecture and the scaling are the backbone's own, and it needs no pre-training. */
function settledBy({ name, state: { settings } }: PretrainedBackbone, stated: Record<string, unknown>) {
  const clash = Object.entries(settings).find(([key, value]) => (stated[key] ?? value) !== value);
  if (clash) throw new InputError(`${option(clash[0])}: in ${name} it is ${clash[1]}. Leave the option out.`);
  const idle = Object.keys(pretrainingSchema.shape).find(
    (key) => key in stated && !(key in settings) && !(key in settingsSchema.shape),
  );
  if (idle) throw new InputError(`${option(idle)}: ${name} is pre-trained already. Leave the option out.`);
  return settings;
}

/** What the user gave wins over the preset, the preset over the method's defaults, and those over the usual ones. */
export function resolveRecipe(given: RecipeOptions): Recipe {
  const { preset, methodOptions, method: named, pretrained: source } = parseOptions(recipeSchema, given);
  const method = methodOf(named);
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  if (typeof source === "string") throw new TypeError("Pass the options through withPretrained first.");
  const pretrained = method.pretrained ? source : undefined;
  const settled = pretrained && settledBy(pretrained, stated);
  const point = preset === "paper" && !POINT_OPTIONS.some((name) => name in stated) ? { threshold: 0.5 } : {};
  const layered = { ...method.defaults, ...PRESETS[preset], ...point, ...stated, ...settled };
  const settings = parseOptions(z.object(settingsSchema.shape), layered);
  checkPolicy(settings);
  return {
    method,
    preset,
    options: optionsOf(method, preset, methodOptions),
    settings,
    pretraining: parseOptions(pretrainingSchema, layered),
    pretrained,
  };
}

/** As plain data, under the names of the options that would make it again. */
export function describeRecipe({ method, preset, options, settings, pretraining, pretrained }: Recipe) {
  return {
    method: method.name,
    preset,
    methodOptions: options,
    ...settings,
    ...(pretrained ? { pretrained: pretrained.describe() } : method.pretrained && pretraining),
  };
}
