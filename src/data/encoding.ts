// How columns become a model's input: the saved description, and how it is fitted to a graph.
import { z } from "zod";
import { sum, tally, UNKNOWN } from "../arrays.ts";
import { InputError } from "../errors.ts";
import { areTruths, LIMITS, notationSchema, truthOf } from "../io/index.ts";
import type { CategoryFeature, Feature, FeatureTable } from "./feature-table.ts";

/** x becomes ((log ? signedLog(x) : x) − centre) × factor, and a missing x becomes `missing`. */
const scaleSchema = z.strictObject({
  log: z.boolean(),
  centre: z.number(),
  factor: z.number(),
  missing: z.number(),
});

const columnSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal("number"),
    name: z.string(),
    scale: scaleSchema,
    percent: z.literal(true).optional(),
    notation: notationSchema.optional(),
  }),
  z.strictObject({
    kind: z.literal("category"),
    name: z.string(),
    /** Of exactly two categories, the first: it needs no indicator of its own. */
    baseline: z.string().optional(),
    indicators: z.array(z.strictObject({ category: z.string(), scale: scaleSchema })).max(LIMITS.categories),
  }),
]);

export const scalingSchema = z.enum(["robust", "min-max", "none"]);

export const encodingSchema = z.strictObject({
  scaling: scalingSchema,
  sensitiveAsFeature: z.boolean(),
  /** With `sensitiveAsFeature`, the names of the sensitive columns. */
  sensitive: z.array(z.string()).optional(),
  /** The name of the id column, for reading the next table. */
  id: z.string().optional(),
  columns: z.array(columnSchema).max(LIMITS.columns),
});

/** How a graph got its links, so that the next graph gets its own in the same way. */
export const linkRuleSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("given") }),
  z.strictObject({ kind: z.literal("none") }),
  z.strictObject({ kind: z.literal("nearest"), k: z.int().min(1).max(100), encoding: encodingSchema }),
]);

export type Scale = z.infer<typeof scaleSchema>;
export type Scaling = z.infer<typeof scalingSchema>;
export type ColumnEncoding = z.infer<typeof columnSchema>;
export type NumberEncoding = Extract<ColumnEncoding, { kind: "number" }>;
export type Encoding = z.infer<typeof encodingSchema>;
export type LinkRule = z.infer<typeof linkRuleSchema>;

/** Twice a normal distribution's kurtosis. */
const HEAVY_TAIL = 6;
/** A deviation counts as at least this share of the range, so that rare values stay of a moderate size. */
export const LEAST_DEVIATION = 1 / 12;

/** The number of features that a column becomes. */
export const widthOf = (column: ColumnEncoding) => (column.kind === "number" ? 1 : column.indicators.length);

export const signedLog = (value: number) => (value < 0 ? -Math.log(1 - value) : Math.log(1 + value));

/** Learns each column's categories and scale from all rows. It keeps aggregates only. */
export function fitEncoding(
  graph: FeatureTable,
  {
    scaling = "robust",
    sensitiveAsFeature = false,
  }: { scaling?: Scaling; sensitiveAsFeature?: boolean } = {},
): Encoding {
  const features = sensitiveAsFeature ? [...graph.features, ...graph.sensitiveFeatures] : graph.features;
  const columns = features.flatMap((feature) => fitColumn(feature, scaling) ?? []);
  if (columns.length === 0) {
    throw new InputError(`${graph.name} has no feature column to learn from. Add one, or drop fewer.`);
  }
  const { id } = graph.schema;
  const sensitive = sensitiveAsFeature && { sensitive: graph.sensitiveFeatures.map(({ name }) => name) };
  return { scaling, sensitiveAsFeature, ...sensitive, ...(id !== undefined && { id }), columns };
}

/** Text that differs on most rows names people. A model must neither learn nor store it. */
export function namesPeople(feature: CategoryFeature): boolean {
  const counts = tally(feature);
  return counts.length > 20 && counts.filter((count) => count === 1).length > sum(counts) / 2;
}

/** One value, such as "x", in some rows and nothing in the others: the blank is an answer too. */
export const isTickBox = ({ names, codes }: CategoryFeature) => names.length === 1 && codes.includes(UNKNOWN);

function fitColumn(feature: Feature, scaling: Scaling): ColumnEncoding | undefined {
  const { name } = feature;
  if (feature.kind === "number") {
    const { values, ...written } = feature;
    return {
      ...written,
      scale: fitScale(values instanceof Float32Array ? values : new Float32Array(values), scaling),
    };
  }
  if (namesPeople(feature)) return undefined;
  if (areTruths(feature.names) && !isTickBox(feature)) {
    const truths = feature.names.map(truthOf);
    const values = Float32Array.from(feature.codes, (code) => truths[code] ?? Number.NaN);
    return { kind: "number", name, scale: fitScale(values, scaling) };
  }

  const counts = tally(feature);
  const known = sum(counts);
  if (counts.length === 1) return tickBox(feature, known, scaling);
  // A value that one row alone has teaches nothing, and would put that person's cell in the model.
  const indicators = feature.names.flatMap((category, code) =>
    counts[code] > 1 ? { category, scale: twoValueScale(0, 1, counts[code] / known, scaling) } : [],
  );
  if (indicators.length === 0) return undefined;
  if (indicators.length !== 2 || counts.length !== 2) return { kind: "category", name, indicators };
  return { kind: "category", name, baseline: indicators[0].category, indicators: indicators.slice(1) };
}

function tickBox(feature: CategoryFeature, ticks: number, scaling: Scaling): ColumnEncoding | undefined {
  if (!isTickBox(feature) || ticks < 2) return undefined;
  const scale = twoValueScale(0, 1, ticks / feature.codes.length, scaling);
  const indicator = {
    category: feature.names[0],
    scale: { ...scale, missing: -scale.centre * scale.factor },
  };
  return { kind: "category", name: feature.name, indicators: [indicator] };
}

/** Whether `tickBox` made it: a blank is then the indicator's 0, and not its mean. */
export function encodesTicks(column: ColumnEncoding): boolean {
  if (column.kind !== "category" || column.indicators.length !== 1) return false;
  const { centre, factor, missing } = column.indicators[0].scale;
  return missing === -centre * factor;
}

function fitScale(values: Float32Array, scaling: Scaling): Scale {
  const raw = moments(values);
  if (scaling === "none") return scale(false, 0, 1, raw.mean || 0);
  if (!(raw.max > raw.min)) return scale(false, 0, 0, 0);
  if (scaling === "min-max" || raw.twoValued) return twoValueScale(raw.min, raw.max, raw.mean, scaling);

  const logged = raw.kurtosis > HEAVY_TAIL ? moments(values.map(signedLog)) : raw;
  const log = logged.kurtosis < 0.75 * raw.kurtosis;
  const { min, max, mean, deviation } = log ? logged : raw;
  return scale(log, mean, 1 / Math.max(deviation, (max - min) * LEAST_DEVIATION), mean);
}

/** Puts the extremes 2 apart. An even 0/1 column then has deviation 1, and a rare one stays small. */
function twoValueScale(min: number, max: number, mean: number, scaling: Scaling): Scale {
  if (scaling === "none") return scale(false, 0, 1, mean);
  return scale(false, scaling === "min-max" ? (min + max) / 2 : mean, 2 / (max - min), mean);
}

/** Rounding to float32 hides the last bits of a sum, which depend on the order of the rows. */
function scale(log: boolean, exactCentre: number, exactFactor: number, mean: number): Scale {
  const centre = Math.fround(exactCentre);
  const factor = Math.fround(Math.min(exactFactor, 1e38));
  return { log, centre, factor, missing: (Math.fround(mean) - centre) * factor };
}

function moments(values: Float32Array) {
  let [count, total, min, max] = [0, 0, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Number.isNaN(value)) continue;
    count++;
    total += value;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  const mean = total / count;
  let [second, fourth, between] = [0, 0, 0];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Number.isNaN(value)) continue;
    const square = (value - mean) * (value - mean);
    second += square;
    fourth += square * square;
    between += (value - min) * (max - value);
  }
  const deviation = Math.sqrt(second / count);
  return { min, max, mean, deviation, kurtosis: (count * fourth) / second ** 2, twoValued: between === 0 };
}
