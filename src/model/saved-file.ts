// What saved models and backbones share: a safetensors file whose metadata holds a version and a description.
import type { z } from "zod";
import { InputError, option } from "../errors.ts";
import type { Weights } from "../nn/index.ts";
import { READ_ONCE } from "../options.ts";
import { encodeSafetensors, type TensorFile } from "../storage/index.ts";
import { quoted } from "../wording.ts";

/** It rises only when an earlier reader would misread a file. A new setting does not need that. */
export const FORMAT_VERSION = "2";
const READABLE_FORMATS = ["1", FORMAT_VERSION];

export const formatOf = ({ metadata }: TensorFile) => metadata["fprompt.format"];

const REMEDIES = {
  model: `To tune a model on it, name it in ${option("pretrained")}.`,
  backbone: "Name a file that fprompt pretrain wrote, or a backbone saved from PyG.",
};

type Kind = keyof typeof REMEDIES;

export function encodeSaved(kind: Kind, description: object, weights: Weights): Uint8Array {
  const tensors = Object.entries(weights).map(
    ([name, { shape, values }]) => [name, { shape, data: values }] as const,
  );
  const metadata = {
    "fprompt.format": FORMAT_VERSION,
    "fprompt.kind": kind,
    "fprompt.description": JSON.stringify(description),
  };
  return encodeSafetensors({ tensors: new Map(tensors), metadata });
}

export const isSavedByUs = ({ metadata }: TensorFile) => "fprompt.format" in metadata;

export const damaged = (source: string, cause: string) =>
  new InputError(`${source} is damaged: ${cause}. Save or copy it again.`);

export function weightsOf({ tensors }: TensorFile, source: string): Weights {
  const entries = [...tensors].map(([name, { shape, data }]) => {
    if (!data.every(Number.isFinite)) throw damaged(source, `tensor ${quoted(name)} is not all finite`);
    return [name, { shape, values: data }] as const;
  });
  return Object.fromEntries(entries);
}

export function parseSaved<Schema extends z.ZodType>(schema: Schema, value: unknown, source: string) {
  const parsed = schema.safeParse(value, READ_ONCE);
  if (parsed.success) return parsed.data;
  throw damaged(source, `the entry ${quoted(parsed.error.issues[0].path.join("."))} is not valid`);
}

/** The description, not yet validated. */
export function descriptionOf(file: TensorFile, kind: Kind, source: string): unknown {
  const { "fprompt.format": format, "fprompt.kind": found, "fprompt.description": text } = file.metadata;
  if (!isSavedByUs(file)) throw new InputError(`${source} is not an fprompt ${kind}. ${REMEDIES[kind]}`);
  if (!READABLE_FORMATS.includes(format)) {
    throw new InputError(
      `${source} is of format ${quoted(format)}, and this fprompt reads formats up to ${FORMAT_VERSION}. Update fprompt.`,
    );
  }
  if (found !== kind)
    throw new InputError(`${source} holds a ${quoted(String(found))}, not a ${kind}. ${REMEDIES[kind]}`);
  try {
    return JSON.parse(text);
  } catch {
    throw damaged(source, "its description cannot be read");
  }
}

/** Puts the file's name before a complaint about weights that do not fit. */
export function naming<Result>(source: string, check: () => Result): Result {
  try {
    return check();
  } catch (cause) {
    throw cause instanceof InputError ? new InputError(`${source}: ${cause.message}`, { cause }) : cause;
  }
}
