// The options of `audit`. Each described field is also a flag of the command.
import { z } from "zod";
import {
  groupFields,
  labelFields,
  loadGraphForSchema,
  loadGraphSchema,
  tableReadingFields,
  weightFields,
} from "../data/index.ts";
import { watchFields } from "../io/index.ts";

/** A path, row objects, or an array per column. */
const table = loadGraphForSchema.shape.nodes;
const columns = groupFields.sensitive.unwrap();

export const auditSchema = z
  .strictObject({
    data: table.describe("table with a row per decision: CSV, TSV or Parquet"),
    score: columns
      .optional()
      .describe('column with the score of the positive class, or a column per class (default: "score")'),
    prediction: z.string().optional().describe('column with the decision (default: "prediction")'),
    positiveDecisions: columns
      .optional()
      .describe("decisions that stand for the positive class, as in Medium,High"),
    threshold: z
      .union([z.number(), z.literal("median")], { error: 'expected a number or "median"' })
      .optional()
      .describe("lowest score that makes a positive decision, 0.5 by default; or above the median"),
    top: z
      .number()
      .positive()
      .refine((top) => top < 1 || Number.isInteger(top), "expected a share under 1, or a whole number")
      .optional()
      .describe("give the positive decision to this share, or this number, of the highest scores"),
    ...labelFields,
    label: labelFields.label.describe(
      "column with the true outcome; without it, only decisions are compared",
    ),
    ...groupFields,
    sensitive: groupFields.sensitive.describe(
      "columns with the group; each is audited alone, and then together",
    ),
    reference: columns
      .optional()
      .describe("groups to measure impact ratios against, as in sex=Male; by default the highest"),
    minGroupShare: z
      .number()
      .min(0)
      .max(0.5)
      .optional()
      .describe("leave groups with under this share of the rows out of gaps and ratios"),
    ...weightFields,
    by: columns
      .optional()
      .describe("columns of models, months or strata, whose values are audited apart; or none"),
    categorical: loadGraphSchema.shape.categorical,
    nodes: table.optional().describe("table of people that holds the groups and outcomes, joined by id"),
    id: z
      .string()
      .optional()
      .describe('id column, in which no one may repeat; the decisions may call it "id"'),
    rows: z
      .enum(["test", "val", "train", "all"])
      .optional()
      .describe("which rows to audit; by default the test rows, if a split column marks them"),
    split: z.string().optional().describe('column that holds train, val or test (default: "split")'),
    ...tableReadingFields,
    seed: z.int().nonnegative().default(0).describe("seed of the intervals"),
    ...watchFields,
  })
  .superRefine(({ sensitive = [], groupProbabilities }, context) => {
    if (sensitive.length > 0 || groupProbabilities) return;
    const message = "name the column that holds the groups";
    context.addIssue({ code: "invalid_type", expected: "array", path: ["sensitive"], message });
  });

/** The columns that `by` names. */
export const strataColumns = ({ by = [] }: AuditSettings) => by.filter((name) => name !== "none");

/** The options of `audit`. */
export type AuditOptions = z.input<typeof auditSchema>;
export type AuditSettings = z.output<typeof auditSchema> & { readonly pause: () => Promise<void> };
