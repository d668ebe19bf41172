// Reads a flag's text as the kind of value that its schema asks for.
import { InvalidArgumentError } from "commander";
import type { z } from "zod";

/** A schema as plain data, which is simpler to walk than zod's classes. */
export type Shape = z.core.JSONSchema.JSONSchema;

const asShape = (shape: unknown): Shape => (typeof shape === "object" && shape ? (shape as Shape) : {});

/** The members of a union that text can stand for; functions and class instances have no type here. */
export function alternativesOf(shape: Shape): Shape[] {
  const members = shape.anyOf ?? shape.oneOf;
  if (members) return members.flatMap(alternativesOf);
  const types = [shape.type ?? []].flat().filter((type) => type !== "null");
  return types.map((type) => ({ ...shape, type }));
}

const ofType = (shape: Shape, ...types: string[]) =>
  alternativesOf(shape).find(({ type }) => types.includes(String(type)));

/** Text that fits nothing is passed on as it is, for the schema to refuse in its own words. */
function readScalar(text: string, shape: Shape): unknown {
  const alternatives = alternativesOf(shape);
  const allows = (...types: string[]) => alternatives.length === 0 || ofType(shape, ...types);
  const isFreeText = (one: Shape) => one.type === "string" && !one.enum && one.const === undefined;
  if (alternatives.some(isFreeText)) return text;
  if (allows("number", "integer") && text.trim() !== "" && !Number.isNaN(Number(text))) return Number(text);
  if (allows("boolean") && (text === "true" || text === "false")) return text === "true";
  return text;
}

function readEntry(entry: string, record: Shape): [name: string, value: unknown] {
  const equals = entry.indexOf("=");
  const name = entry.slice(0, equals).trim();
  const field = asShape(record.properties?.[name] ?? record.additionalProperties);
  return [name, readValue(entry.slice(equals + 1), field)];
}

/** Lists are comma-separated and records are `name=value`; repeating the flag adds to either. */
export function readValue(text: string, shape: Shape, earlier?: unknown): unknown {
  const record = ofType(shape, "object");
  if (record && text.indexOf("=") > 0) {
    const entries = text.split(/,(?=[^,=]+=)/).map((entry) => readEntry(entry, record));
    return { ...asShape(earlier), ...Object.fromEntries(entries) };
  }
  if (record && alternativesOf(shape).length === 1) throw new InvalidArgumentError("Write it as name=value.");

  // A method's own options have no type until the method is known.
  const mayBeList = alternativesOf(shape).length === 0 && text.includes(",");
  const list = ofType(shape, "array") ?? (mayBeList ? shape : undefined);
  if (!list) return readScalar(text, shape);
  const items = text.split(",").map((item) => readScalar(item.trim(), asShape(list.items)));
  return [...(Array.isArray(earlier) ? earlier : []), ...items];
}

export function placeholderOf(shape: Shape): string {
  if (ofType(shape, "array")) return "a,b";
  if (ofType(shape, "string")) return "value";
  if (ofType(shape, "object")) return "name=value";
  return "number";
}

export function choicesOf(shape: Shape): unknown[] {
  return alternativesOf(shape).flatMap((one) => one.enum ?? one.const ?? choicesOf(asShape(one.items)));
}
