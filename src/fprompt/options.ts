// FPrompt's own options: the default recipe, and the paper's.
import { z } from "zod";

const weight = z.number().min(0);
const mask = z.union([z.number().min(0).max(1), z.literal("none")]);

export const fpromptOptions = z.strictObject({
  tokens: z.int().min(0).max(1024).default(10).describe("T, the number of learnable prompt tokens"),
  lambda1: weight.default(0.2).describe("λ₁, the weight of the counterfactual view's cross-entropy"),
  lambda2: weight.default(1).describe("λ₂, the weight of the two views' disagreement"),
  gapPenalty: weight.default(0.5).describe("μ, the weight of the parity and opportunity gaps"),
  epsilon: z
    .union([mask, z.array(mask).min(1)], "expected a number from 0 to 1, none, or a list of these")
    .default(["none", 0.6])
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

export const PAPER_OPTIONS = {
  gapPenalty: 0,
  epsilon: 0.6,
  estimate: "residual",
  groupsOverride: true,
  fitOn: "training",
} satisfies Partial<FPromptOptions>;
