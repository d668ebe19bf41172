// The options of `audit`. Each described field is also a flag of the command.
import { z } from "zod";
import {
  groupFields,
  labelFields,
  loadGraphForSchema,
  loadGraphSchema,
  readingFields,
} from "../data/index.ts";
import { watchFields } from "../io/index.ts";

/** A path, row objects, or an array per column. */
const table = loadGraphForSchema.shape.nodes;
const columns = groupFields.sensitive.unwrap();

export const auditSchema = z.strictObject({
  data: table.describe("table with a row per decision: CSV, TSV or Parquet"),
  score: columns
    .optional()
    .describe('column with the score of the positive class, or a column per class (default: "score")'),
  prediction: z.string().optional().describe('column with the decision (default: "prediction")'),
  threshold: z.number().optional().describe("lowest score that makes a positive decision (default: 0.5)"),
  ...labelFields,
  label: labelFields.label.describe("column with the true outcome; without it, only decisions are compared"),
  ...groupFields,
  sensitive: columns
    .refine((names) => names.length > 0, "name at least one column")
    .describe("column with the group; several make intersectional groups"),
  categorical: loadGraphSchema.shape.categorical,
  nodes: table.optional().describe("table of people that holds the groups and outcomes, joined by id"),
  id: z.string().optional().describe('id column of that table; the decisions have the same one, or "id"'),
  rows: z
    .enum(["test", "val", "train", "all"])
    .optional()
    .describe("which rows to audit; by default the test rows, if a split column marks them"),
  split: z.string().optional().describe('column that holds train, val or test (default: "split")'),
  decimal: readingFields.decimal,
  seed: z.int().nonnegative().default(0).describe("seed of the intervals"),
  ...watchFields,
});

export type AuditOptions = z.input<typeof auditSchema>;
export type AuditSettings = z.output<typeof auditSchema>;
