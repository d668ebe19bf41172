// What a model remembers of how its columns become its input.

import { z } from "zod";
import { LIMITS, notationSchema } from "../io/index.ts";
import { binsSchema } from "./bins.ts";
import { scaleSchema, scalingSchema } from "./scale.ts";

const columnSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal("number"),
    name: z.string(),
    /** Under the scaling "rank", it applies to the value's normal score. */
    scale: scaleSchema,
    /** Files of format 1 have none. */
    bins: binsSchema.optional(),
    percent: z.literal(true).optional(),
    notation: notationSchema.optional(),
  }),
  z.strictObject({
    kind: z.literal("category"),
    name: z.string(),
    /** Of exactly two categories, the first: it needs no indicator of its own. */
    baseline: z.string().optional(),
    indicators: z.array(z.strictObject({ category: z.string(), scale: scaleSchema })).max(LIMITS.categories),
    /** The training rows of each of `categoriesIn`, and then of the rest. Files of format 1 have none. */
    counts: z.array(z.int().min(0)).optional(),
  }),
]);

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
  z.strictObject({ kind: z.literal("given"), edgeWeight: z.string().optional() }),
  z.strictObject({ kind: z.literal("none") }),
  z.strictObject({ kind: z.literal("nearest"), k: z.int().min(1).max(100), encoding: encodingSchema }),
]);

export type ColumnEncoding = z.infer<typeof columnSchema>;
export type NumberEncoding = Extract<ColumnEncoding, { kind: "number" }>;
export type CategoryEncoding = Extract<ColumnEncoding, { kind: "category" }>;
export type Encoding = z.infer<typeof encodingSchema>;
export type LinkRule = z.infer<typeof linkRuleSchema>;

/** The number of features that a column becomes. */
export const widthOf = (column: ColumnEncoding) => (column.kind === "number" ? 1 : column.indicators.length);

/** In the order of their positions. A blank, or any other category, comes after them. */
export const categoriesIn = ({ indicators, baseline }: CategoryEncoding) =>
  indicators.map(({ category }) => category).concat(baseline ?? []);

/** One per number column, and `column=category` per indicator. A table with no column has one constant feature. */
export function encodedNames({ columns }: Encoding): string[] {
  const names = columns.flatMap((column) =>
    column.kind === "number"
      ? column.name
      : column.indicators.map(({ category }) => `${column.name}=${category}`),
  );
  return names.length > 0 ? names : ["constant"];
}

/** The positions, among the encoded features, of those that come from the named columns. */
export function featurePositions(
  { columns }: Pick<Encoding, "columns">,
  names: readonly string[] = [],
): number[] {
  const sources = columns.flatMap((column) => new Array<string>(widthOf(column)).fill(column.name));
  return sources.flatMap((name, position) => (names.includes(name) ? [position] : []));
}

/** Whether it holds one value or nothing, so that a blank is an answer too. */
export function encodesTicks(column: ColumnEncoding): boolean {
  if (column.kind === "number") return column.bins?.knots.length === 1 && column.bins.counts.at(-1) !== 0;
  if (column.indicators.length !== 1 || column.baseline !== undefined) return false;
  const { centre, factor, missing } = column.indicators[0].scale;
  return missing === -centre * factor;
}
