// A model as the bytes of one file, and back.
import { z } from "zod";
import { scope } from "../autograd/index.ts";
import {
  encodedNames,
  encodingSchema,
  featurePositions,
  groupRuleSchema,
  linkRuleSchema,
  type SavedRules,
} from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import { type Baseline, baselineSchema } from "../explain/index.ts";
import { LIMITS } from "../io/index.ts";
import { METHODS } from "../methods/index.ts";
import type { Weights } from "../nn/index.ts";
import { READ_ONCE } from "../options.ts";
import type { TensorFile } from "../storage/index.ts";
import { type Blueprint, type Method, Scorer, settingsSchema } from "../training/index.ts";
import { quoted } from "../wording.ts";
import { fromFormatOne } from "./migration.ts";
import { probeScores, probesAgree } from "./probe.ts";
import { descriptionOf, encodeSaved, formatOf, naming, parseSaved, weightsOf } from "./saved-file.ts";

export interface ModelState extends SavedRules {
  readonly blueprint: Blueprint;
  readonly weights: Weights;
  readonly classes: { readonly names: readonly string[]; readonly favourable: number };
  /** Those that were large enough to learn from. */
  readonly groupNames: readonly string[];
  /** Files of format 1 have none. */
  readonly baseline?: Baseline;
}

const namedValues = z.record(z.string(), z.unknown());

const descriptionSchema = z.object({
  method: z.string(),
  methodOptions: z.unknown(),
  settings: namedValues,
  seed: z.int().min(0),
  threshold: z.number().min(0).max(1),
  encoding: encodingSchema,
  linkRule: linkRuleSchema,
  groupRule: groupRuleSchema.optional(),
  classes: z
    .object({ names: z.array(z.string()).min(2).max(LIMITS.classes), favourable: z.int().min(0) })
    .refine(({ names, favourable }) => favourable < names.length),
  groupNames: z.array(z.string()).max(LIMITS.groups),
  baseline: baselineSchema.optional(),
  probeScores: z.array(z.array(z.number())),
});

const probe = ({ blueprint, weights }: ModelState) =>
  scope(() => probeScores(Scorer.restored(blueprint, weights), blueprint));

export function encodeModel(state: ModelState): Uint8Array {
  const { blueprint, weights, ...rules } = state;
  const { method, options, settings, seed, threshold } = blueprint;
  const recipe = { method: method.name, methodOptions: options, settings, seed, threshold };
  // Parsing puts the keys in one order, so a model that is loaded and saved again has the same bytes.
  const description = descriptionSchema.parse({ ...recipe, ...rules, probeScores: probe(state) }, READ_ONCE);
  return encodeSaved("model", description, weights);
}

function methodNamed(name: string, own: Method | undefined, source: string): Method {
  const method = own ?? Object.values<Method>(METHODS).find((method) => method.name === name);
  if (method?.name === name) return method;
  const given = own ? `, not by ${quoted(own.name)}` : ", which is not built in";
  throw new InputError(
    `${source} was trained by the method ${quoted(name)}${given}. Give that method as ${option("method")}.`,
  );
}

/** An entry that the file lacks takes its default, and one that the code no longer has is passed over. */
function parseLeniently<Output>(schema: z.ZodType<Output>, saved: unknown, source: string): Output {
  const unknown = (schema.safeParse(saved, READ_ONCE).error?.issues ?? []).flatMap((issue) =>
    issue.code === "unrecognized_keys" && issue.path.length === 0 ? issue.keys : [],
  );
  const known = () => Object.entries(saved ?? {}).filter(([name]) => !unknown.includes(name));
  return parseSaved(schema, unknown.length > 0 ? Object.fromEntries(known()) : saved, source);
}

/** `source` names the file in errors. The probe catches whatever leniency, or a change to a method, would get wrong. */
export function decodeModel(file: TensorFile, source: string, ownMethod?: Method): ModelState {
  const stored = descriptionOf(file, "model", source);
  const description = parseSaved(
    descriptionSchema,
    formatOf(file) === "1" ? fromFormatOne(stored) : stored,
    source,
  );
  const {
    method: name,
    methodOptions,
    settings,
    seed,
    threshold,
    probeScores: saved,
    ...rules
  } = description;
  const method = methodNamed(name, ownMethod, source);
  const blueprint = {
    method,
    options: parseLeniently(method.options ?? z.strictObject({}), methodOptions, source),
    settings: parseLeniently(settingsSchema, { ...method.defaults, ...settings }, source),
    seed,
    threshold,
    featureCount: parseSaved(z.int().min(1), encodedNames(rules.encoding).length, source),
    encoding: rules.encoding,
    sensitivePositions: featurePositions(rules.encoding, rules.encoding.sensitive),
    classCount: rules.classes.names.length,
    groupCount: rules.groupNames.length,
  };
  const state = { ...rules, blueprint, weights: weightsOf(file, source) };
  if (
    probesAgree(
      naming(source, () => probe(state)),
      saved,
    )
  )
    return state;
  throw new InputError(
    `${source} does not score as it did when it was saved, so the code of ${quoted(name)} has changed. ` +
      "Use the version that saved it, or train again.",
  );
}
