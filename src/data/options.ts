// The options of the loaders. Each described field is also a flag of the command.

import { z } from "zod";
import { type Edges, isEncoding, type Rows, type Watch, watchFields } from "../io/index.ts";

/** Nearest rows are always found on the CPU, so that the links are the same whatever device trains on them. */
export interface Linking extends Watch {
  readonly threads?: number;
}

export const threadsField = z.int().min(1).max(256).optional();
const linkingFields = { ...watchFields, threads: threadsField };

const value = z.union([z.string(), z.number(), z.boolean()]);

/** An array, or one text with commas between the items. */
const list = z
  .union([value, z.array(value).readonly()])
  .transform((given) => (Array.isArray(given) ? given.map(String) : String(given).split(",")));

/** Which column is the label and what its values mean. */
export const labelFields = {
  label: z.string().optional().describe("column with the outcome to predict"),
  positive: list.optional().describe("label values that make the positive class; the rest are negative"),
  favourable: value
    .transform(String)
    .optional()
    .describe("label value that is good for the person, if not the positive one"),
  unlabelled: list.optional().describe('label values that mean "not known", or none'),
};

export const groupFields = {
  sensitive: list.optional().describe("column with the group; several make intersectional groups"),
  cut: list.optional().describe("where to cut a numeric label or sensitive column, as in age=25,age=60"),
  noGroup: list.optional().describe('sensitive values that mean "not known", or none'),
  groupProbabilities: list
    .optional()
    .describe("a column per group, with the probability that the person is in it"),
};

export const weightFields = {
  weight: z.string().optional().describe("column that says how many people each row stands for"),
};

export const tableReadingFields = {
  encoding: z
    .string()
    .refine(isEncoding, "expected an encoding such as windows-1252, utf-16le or shift_jis")
    .optional()
    .describe("encoding of the text files, such as windows-1252 (default: utf-8)"),
  sheet: z.string().optional().describe("sheet of a workbook that holds the table"),
  missing: list.optional().describe('more words that mean "no value", as in Exempt or income=-999'),
  decimal: z.enum([".", ","]).optional().describe("decimal mark, where the table leaves it in doubt"),
};

export const readingFields = {
  id: z.string().optional().describe("column with each row's id; without it, edges refer to 0-based rows"),
  ...tableReadingFields,
  firstRow: z.int().min(0).max(1).optional().describe("edges hold row numbers, counted from 0 or from 1"),
  edgeWeight: z
    .union([z.string(), z.int()])
    .transform(String)
    .optional()
    .describe("name or position of the edges' weight, or none"),
  edgeHeader: z.enum(["yes", "no"]).optional().describe("whether the edge list's first line is a header"),
  edgeSheet: z.string().optional().describe("sheet of a workbook that holds the edges"),
};

const tableFields = {
  ...labelFields,
  ...groupFields,
  ...weightFields,
  ...readingFields,
  features: list
    .transform((names) => names.filter(Boolean))
    .optional()
    .describe("the only columns to learn from (default: all that have no other role)"),
  drop: list.optional().describe("columns to leave out"),
  categorical: list.optional().describe("columns whose numbers are codes, not quantities"),
  split: z.string().optional().describe("column that holds train, val or test"),
  splitBy: z.string().optional().describe("column of dates: the earliest rows train, and the latest test"),
  final: z.boolean().optional().describe("hold out no test rows, for the model that is shipped"),
  incumbent: z.string().optional().describe("column with the scores of the model in use, to compare with"),
  neighbours: z
    .int()
    .min(0)
    .max(100)
    .default(0)
    .describe("with no edge list, how many nearest rows each row is linked to"),
};

export const loadGraphSchema = z.strictObject({
  nodes: z.string().describe("table with a row per person: CSV, Parquet, a workbook or NumPy arrays"),
  edges: z
    .string()
    .optional()
    .describe("edge list: two ids per line and perhaps a weight, an edge_index or a sparse matrix"),
  ...tableFields,
  ...linkingFields,
});

const isObject = (given: unknown) => typeof given === "object" && given !== null;
const rows = z.custom<Rows>(isObject, "expected row objects, or an array per column");
const edges = z.custom<Edges>(isObject, "expected pairs of ids, or { source, target } arrays");

export const createGraphSchema = z.strictObject({
  nodes: rows,
  edges: edges.optional(),
  name: z.string().default("The table"),
  ...tableFields,
  ...linkingFields,
});

export const loadGraphForSchema = z.strictObject({
  nodes: z.union([z.string(), rows]),
  edges: z.union([z.string(), edges]).optional(),
  ...readingFields,
  ...linkingFields,
});

export const loadDatasetSchema = z.strictObject({
  dataDir: z
    .string()
    .optional()
    .describe("folder that holds the named data sets (default: $FPROMPT_DATA, then the download cache)"),
  ...watchFields,
});

/** The options of `loadGraph`. */
export type LoadGraphOptions = z.input<typeof loadGraphSchema>;
/** The options of `createGraph`. */
export type CreateGraphOptions = z.input<typeof createGraphSchema>;
export type LoadGraphForOptions = z.input<typeof loadGraphForSchema>;
export type LoadGraphForSettings = z.output<typeof loadGraphForSchema>;
/** The options of `loadDataset`. */
export type LoadDatasetOptions = z.input<typeof loadDatasetSchema>;
export type TableOptions = z.output<z.ZodObject<typeof tableFields>> & Linking;
