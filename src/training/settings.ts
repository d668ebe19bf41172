// The settings that all methods share.
import { z } from "zod";
import { scalingSchema } from "../data/index.ts";
import { BACKBONES, LEAKY_SLOPE } from "../nn/index.ts";
import { policyFields } from "../policy/index.ts";

/** An option whose values are the keys of a table. */
export function keyOf<Table extends Record<string, unknown>>(table: Table) {
  return z.enum(Object.keys(table) as Extract<keyof Table, string>[]);
}

const slope = z.number().min(0).max(1).default(LEAKY_SLOPE);

export const architectureFields = {
  backbone: keyOf(BACKBONES).default("gcn").describe("kind of message-passing layer"),
  width: z.int().min(1).max(4096).default(24).describe("size of a node's embedding"),
  depth: z.int().min(1).max(16).default(2).describe("number of message-passing layers"),
  slope: slope.describe("slope of the LeakyReLU between those layers; 0 is ReLU"),
  lastSlope: slope.describe("slope of the LeakyReLU after the last of them; 1 is no activation"),
};

export const samplingField = z
  .enum(["auto", "on", "off"])
  .default("auto")
  .describe("take each step on sampled neighbourhoods; auto does so past 500,000 nodes or 10 million links");

export const inputFields = {
  scaling: scalingSchema.default("rank").describe("how feature columns are scaled"),
  sensitiveAsFeature: z.boolean().default(false).describe("let the model read the sensitive column"),
};

const columnList = z
  .union([z.string(), z.array(z.string()).readonly()])
  .transform((given) => (typeof given === "string" ? given.split(",") : [...given]))
  .optional();

export const settingsSchema = z.strictObject({
  ...architectureFields,
  ...inputFields,
  sampling: samplingField,
  epochs: z.int().min(1).default(1000).describe("most tuning epochs"),
  learningRate: z.number().positive().default(0.005).describe("Adam's step size in tuning"),
  weightDecay: z.number().min(0).default(1e-5).describe("L2 decay"),
  validateEvery: z.int().min(1).default(10).describe("epochs between validations"),
  patience: z.int().min(1).default(10).describe("validations without a better one before stopping"),
  gapWeight: z
    .number()
    .min(0)
    .default(0.5)
    .describe("how much the gaps count when a fair method picks its epoch"),
  priorCorrection: z.boolean().default(true).describe("shift scores back to the population's class shares"),
  skip: z.boolean().default(true).describe("let the adapter see each node's own features too"),
  ...policyFields,
  increasing: columnList.describe("columns in which a higher value may never lower the score"),
  decreasing: columnList.describe("columns in which a higher value may never raise the score"),
});

/**
 * The settings that all methods share, such as `width` and `learningRate`, with their defaults filled in.
 * `TrainOptions` describes each.
 */
export type Settings = z.output<typeof settingsSchema>;
