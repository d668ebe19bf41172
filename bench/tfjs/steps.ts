// Both steps in tfjs, tuned by hand: constants folded, aggregates at the narrower width, and only the rows read.
import tf from "@tensorflow/tfjs";
import type { Inputs } from "../kernels/problem.ts";
import type { Matrix } from "../support/matrix.ts";
import { differentiableProduct } from "./sparse.ts";
import { adam, integers, type LinearMap, upload, withTranspose } from "./tensors.ts";

const leaky = (x: tf.Tensor) => tf.leakyRelu(x, 0.01);

/** The weights whose names start as given are variables, and the rest constants. */
function open(weights: Record<string, Matrix>, trained: RegExp, learningRate: number) {
  const tensors = Object.entries(weights).map(([name, weight]): [string, tf.Tensor] => [
    name,
    trained.test(name) ? tf.variable(upload(weight)) : upload(weight),
  ]);
  const named = Object.fromEntries(tensors);
  const variables = Object.values(named).filter((each) => each instanceof tf.Variable);
  const optimiser = adam(learningRate);
  return {
    named,
    linear: (layer: string, x: tf.Tensor) =>
      tf.add(tf.matMul(x, named[`${layer}.weight`]), named[`${layer}.bias`]),
    minimising: (loss: () => tf.Scalar) => () => optimiser.minimize(loss, true, variables) as tf.Scalar,
  };
}

/** The gradient of `gather` is a segment sum, which a permutation does not need. */
function shuffling(order: Int32Array): LinearMap {
  const inverse = new Int32Array(order.length);
  for (let i = 0; i < order.length; i++) inverse[order[i]] = i;
  const [there, back] = [order, inverse].map(integers);
  return withTranspose(
    (x) => tf.gather(x, there),
    (gradient) => tf.gather(gradient, back),
  );
}

export function infomax({ weights, features, shuffles, adjacency, learningRate }: Inputs["infomax"]) {
  const { named, linear, minimising } = open(weights, /^(backbone|bilinear)/, learningRate);
  const aggregate = differentiableProduct(adjacency);
  const shufflers = shuffles.map(shuffling);
  const x = upload(features);
  const [inputs, width] = named["backbone.0.weight"].shape;
  const realAggregate = inputs <= width ? aggregate(x) : undefined;
  let step = 0;

  function firstLayer(shuffle: LinearMap): tf.Tensor[] {
    if (realAggregate)
      return [realAggregate, aggregate(shuffle(x))].map((view) => linear("backbone.0", view));
    const projected = tf.matMul(x, named["backbone.0.weight"]);
    return [projected, shuffle(projected)].map((view) => tf.add(aggregate(view), named["backbone.0.bias"]));
  }

  return minimising(() => {
    const firsts = firstLayer(shufflers[step++ % shufflers.length]);
    const [real, shuffled] = firsts.map((first) => leaky(linear("backbone.1", aggregate(leaky(first)))));
    const direction = tf.matMul(named.bilinear, tf.sigmoid(tf.mean(real, 0, true)), false, true);
    const ofReal = tf.softplus(tf.neg(tf.matMul(real, direction)));
    return tf.mean(tf.add(ofReal, tf.softplus(tf.matMul(shuffled, direction))));
  });
}

export function fprompt(inputs: Inputs["fprompt"]) {
  const { weights, features, counterfactual, labels, lambda1, lambda2, learningRate } = inputs;
  const { named, linear, minimising } = open(weights, /^(prompts|adapter\.\d)/, learningRate);
  const [aggregate, aggregateTraining] = [inputs.adjacency, inputs.trainRows].map(differentiableProduct);
  const x = upload(features);
  const firstWeight = named["backbone.0.weight"];
  const constants = [x, upload(counterfactual)].map((view) =>
    tf.add(aggregate(tf.matMul(view, firstWeight)), named["backbone.0.bias"]),
  );
  const targets = tf.cast(tf.oneHot(integers(labels), named["adapter.1.bias"].size), "float32");
  const crossEntropy = (logits: tf.Tensor) => tf.losses.softmaxCrossEntropy(targets, logits);

  return minimising(() => {
    const mixture = tf.softmax(tf.matMul(x, named["prompts.keys"]));
    const prompt = tf.matMul(aggregate(mixture), tf.matMul(named["prompts.tokens"], firstWeight));
    const [plain, shifted] = constants.map((constant) => {
      const embedding = leaky(linear("backbone.1", aggregateTraining(leaky(tf.add(constant, prompt)))));
      const standardised = tf.mul(tf.sub(embedding, named["adapter.mean"]), named["adapter.scale"]);
      return linear("adapter.1", leaky(linear("adapter.0", standardised)));
    });
    const disagreement = tf.mul(tf.sum(tf.squaredDifference(plain, shifted)), lambda2 / labels.length);
    return tf.add(tf.add(crossEntropy(plain), tf.mul(crossEntropy(shifted), lambda1)), disagreement);
  });
}
