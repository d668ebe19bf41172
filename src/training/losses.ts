// The loss that every method has in common.
import { crossEntropy, mean, multiply, type Tensor } from "../autograd/index.ts";
import type { Batch } from "./task.ts";

/** The mean cross-entropy of the training nodes' logits. */
export function taskLoss(logits: Tensor, { train }: Batch): Tensor {
  const losses = crossEntropy(logits, train.targets);
  return mean(train.weights ? multiply(losses, train.weights) : losses);
}
