// FPrompt's loss, Eq. 15, as a mean over the training nodes.
import { mean, squaredNorm, subtract, type Tensor, weightedSum } from "../autograd/index.ts";
import { type Batch, taskLoss } from "../training/index.ts";
import type { FPromptOptions } from "./options.ts";

/** CE(z̃) + λ₁CE(z) + λ₂‖z̃ − z‖², where z̃ is `plain` and z, with the fixed prompts, is `counterfactual`. */
export function fpromptLoss(
  plain: Tensor,
  counterfactual: Tensor,
  batch: Batch,
  { lambda1, lambda2 }: Pick<FPromptOptions, "lambda1" | "lambda2">,
): Tensor {
  return weightedSum(
    taskLoss(plain, batch),
    [lambda1, () => taskLoss(counterfactual, batch)],
    [lambda2, () => mean(squaredNorm(subtract(plain, counterfactual)))],
  );
}
