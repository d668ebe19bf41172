// FPrompt's own options: the default recipe, and the paper's.
import { z } from "zod";

const weight = z.number().min(0);
const mask = z.union([z.number().min(0).max(1), z.literal("none")]);

export const fpromptOptions = z.strictObject({
  table: z.boolean().default(true).describe("train the table branch; without it, FPrompt stands alone"),
  links: z
    .enum(["auto", "none", "means", "graph"])
    .default("auto")
    .describe("what reads the links: nothing, the table branch, or FPrompt too; with auto, validation picks"),
  units: z.int().min(1).max(512).default(24).describe("hidden units of each of the table branch's members"),
  tableRate: z.number().positive().default(0.015).describe("Adam's step size in the table branch"),
  lasso: weight.default(0.45).describe("how hard the table branch drops inputs that tell little"),
  tokens: z.int().min(0).max(1024).default(10).describe("T, the number of learnable prompt tokens"),
  lambda1: weight.default(0).describe("λ₁, the weight of the counterfactual view's cross-entropy"),
  lambda2: weight.default(0).describe("λ₂, the weight of the two views' disagreement"),
  gapPenalty: weight.default(0).describe("μ, the weight of the parity and opportunity gaps"),
  epsilon: z
    .union([mask, z.array(mask).min(1)], "expected a number from 0 to 1, none, or a list of these")
    .default("none")
    .describe("ε, the chance that an edge across groups is kept; of a list, validation picks one"),
  estimate: z
    .enum(["gaussian", "residual", "none"])
    .default("gaussian")
    .describe("how the mask estimates groups; with none it drops edges at random"),
  gamma: z.number().positive().default(20).describe("γ, the ridge factor of the group estimate"),
  groupsOverride: z.boolean().default(false).describe("let a node's stated group override its estimate"),
  fitOn: z
    .enum(["known", "training"])
    .default("known")
    .describe("nodes that the fixed prompts and the estimate are fitted on"),
});

export type FPromptOptions = z.output<typeof fpromptOptions>;

/** Whether the options turn on the fixed prompts, the mask or the penalty, which only FPrompt has. */
export const usesPaperParts = ({ lambda1, lambda2, gapPenalty, epsilon }: FPromptOptions) =>
  lambda1 > 0 || lambda2 > 0 || gapPenalty > 0 || epsilon !== "none";

export const PAPER_OPTIONS = {
  table: false,
  lambda1: 0.2,
  lambda2: 1,
  epsilon: 0.6,
  estimate: "residual",
  groupsOverride: true,
  fitOn: "training",
} satisfies Partial<FPromptOptions>;
