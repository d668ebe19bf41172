// Deep Graph Infomax (Veličković et al. 2019): tell real embeddings from those of shuffled features.
import {
  add,
  binaryCrossEntropy,
  matmul,
  mean,
  multiply,
  reshape,
  type Selection,
  sigmoid,
  type Tensor,
  tensor,
  unstack,
  zeros,
} from "../autograd/index.ts";
import { uniform, WithShuffled } from "../nn/index.ts";
import type { DeviceGraph } from "../training/index.ts";
import type { Strategy } from "./strategy.ts";

/** `embeddings` is [nodes, 2, width], the real view first, and each row of `isReal` is 1, 0. */
export function infomaxLoss(embeddings: Tensor, bilinear: Tensor, isReal: Tensor): Tensor {
  const [realMean] = unstack(mean(embeddings, 0), 1);
  const summary = sigmoid(realMean);
  const scores = matmul(embeddings, matmul(bilinear, summary, { transposeB: true }));
  // The mean over both views is half the sum of each view's mean.
  return multiply(mean(binaryCrossEntropy(reshape(scores, [embeddings.rows, 2]), isReal)), 2);
}

export const infomax: Strategy = ({ backbone, graph, sample, parameters, random }) => {
  const { width } = backbone;
  const bilinear = parameters.weight("bilinear", [width, width], uniform(1 / Math.sqrt(width)));
  const targetsFor = (count: number) => add(zeros([count, 2]), tensor([1, 0]));
  const lossOn = ({ features, adjacency, nodeCount }: DeviceGraph, isReal: Tensor, rows?: Selection) => {
    const views = new WithShuffled(features, random.sample(nodeCount));
    return infomaxLoss(backbone.forward(views, adjacency, rows), bilinear, isReal);
  };
  if (!sample) {
    const isReal = targetsFor(graph.nodeCount);
    return () => lossOn(graph, isReal);
  }
  return () => {
    const { graph: drawn, rows } = sample();
    return lossOn(drawn, targetsFor(rows.count), rows);
  };
};
