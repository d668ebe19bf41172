// SimGRACE (Xia et al. 2022): contrast a node's embedding with the one that noisy weights give it.
import {
  add,
  moments,
  multiply,
  type Random,
  reshape,
  scope,
  sqrt,
  type Tensor,
  Variable,
  withoutGradient,
} from "../autograd/index.ts";
import { sampledContrast } from "./contrast.ts";
import type { Strategy } from "./strategy.ts";

const TEMPERATURE = 0.1;
/** η: the noise's deviation, as a share of each tensor's own. */
const NOISE = 0.1;

/** Runs `compute` on the weights θ + η·std(θ)·N(0, 1), without gradient, and puts θ back. */
export function withNoisyWeights(
  weights: readonly Variable[],
  random: Random,
  compute: () => Tensor,
): Tensor {
  return withoutGradient(() =>
    scope(() => {
      const originals = weights.map((weight) => new Variable(weight));
      for (const weight of weights) {
        const deviation = sqrt(moments(reshape(weight, [weight.size])).variance);
        weight.assign(add(weight, multiply(random.normal(weight.shape, NOISE), deviation)));
      }
      const result = compute();
      for (const [i, weight] of weights.entries()) weight.assign(originals[i]);
      return result;
    }),
  );
}

export const simgrace: Strategy = (pretext) => {
  const { backbone, weights, graph, random } = pretext;
  const contrast = sampledContrast(pretext, TEMPERATURE);
  const embed = () => backbone.forward(graph.features, graph.adjacency);
  return () => {
    const noisy = withNoisyWeights(weights, random, embed);
    return contrast([embed(), noisy]);
  };
};
