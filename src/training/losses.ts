// The loss that every method has in common.
import { crossEntropy, mean, type Tensor } from "../autograd/index.ts";
import type { Batch } from "./task.ts";

/** The mean cross-entropy of the training nodes' logits. */
export function taskLoss(logits: Tensor, { train }: Batch): Tensor {
  return mean(crossEntropy(logits, train.targets));
}
