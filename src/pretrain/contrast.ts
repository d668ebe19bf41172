// The contrastive loss of GRACE and SimGRACE: among all views of all nodes, pick out a node's other view.
import {
  add,
  crossEntropy,
  elu,
  gather,
  identity,
  indices,
  matmul,
  mean,
  multiply,
  reshape,
  stack,
  type Tensor,
  unitLength,
} from "../autograd/index.ts";
import { Linear } from "../nn/index.ts";
import type { Pretext } from "./strategy.ts";

/** Every pair of nodes would take memory quadratic in the graph, so each step contrasts a sample. */
const SAMPLED_NODES = 512;

/** Added to a logit, this takes it out of the softmax. */
const EXCLUDED = -1e9;

/** The loss for `count` nodes' projections, of shape [count, 2, width], as a mean over both directions. */
export function pairLoss(count: number, temperature: number): (projections: Tensor) => Tensor {
  const withoutSelf = multiply(identity(2 * count), EXCLUDED);
  const partners = indices(Array.from({ length: 2 * count }, (_, row) => row ^ 1));
  return (projections) => {
    const directions = unitLength(reshape(projections, [2 * count, projections.width]));
    const similarities = matmul(multiply(directions, 1 / temperature), directions, { transposeB: true });
    return mean(crossEntropy(add(similarities, withoutSelf), partners));
  };
}

/** From two embeddings of every node to the loss of a sample of them, through a projector. */
export function sampledContrast(
  { backbone: { width }, graph, parameters, random }: Pretext,
  temperature: number,
): (views: Tensor[]) => Tensor {
  const hidden = new Linear(parameters.at("hidden"), width, width);
  const output = new Linear(parameters.at("output"), width, width);
  const count = Math.min(graph.nodeCount, SAMPLED_NODES);
  const loss = pairLoss(count, temperature);
  return (views) => {
    const sample = random.sample(graph.nodeCount, count);
    const pairs = stack(
      views.map((view) => gather(view, sample)),
      1,
    );
    return loss(output.forward(elu(hidden.forward(pairs))));
  };
}
