// Both steps in plain JavaScript, with their gradients worked out by hand. `dX` is the loss's gradient in X.
import type { Matrix } from "../../support/matrix.ts";
import type { Inputs } from "../problem.ts";
import {
  adam,
  add,
  columnSums,
  copy,
  crossProduct,
  leaky,
  multiply,
  pick,
  product,
  softmax,
  softmaxGradient,
  spmm,
  transposed,
  zeros,
} from "./loops.ts";

const sigmoid = (x: number) => 1 / (1 + Math.exp(-x));

const layerOf = (weights: Record<string, Matrix>, name: string) =>
  [weights[`${name}.weight`], weights[`${name}.bias`]] as const;

const summed = ([ones, others]: Matrix[][]) => ones.map((one, i) => add(one, others[i]));

export function infomax({ weights, features, shuffles, adjacency, learningRate }: Inputs["infomax"]) {
  const [w1, b1] = layerOf(weights, "backbone.0");
  const [w2, b2] = layerOf(weights, "backbone.1");
  const { bilinear } = weights;
  const { forward, backward } = adjacency;
  const [nodes, width] = [features.shape[0], w2.shape[1]];
  const update = adam([w1, b1, w2, b2, bilinear], learningRate);
  const realAggregate = spmm(forward, features);
  const narrow = features.shape[1] <= width;
  let step = 0;

  /** For each view, ÂXW₁. Then, from their gradients, that of W₁. The aggregate is taken at the narrower width. */
  function firstLayer(shuffle: Int32Array): [Matrix[], (gradients: Matrix[]) => Matrix] {
    if (narrow) {
      const inputs = [realAggregate, spmm(forward, pick(features, shuffle))];
      return [
        inputs.map((input) => product(input, w1)),
        ([dReal, dShuffled]) => add(crossProduct(inputs[0], dReal), crossProduct(inputs[1], dShuffled)),
      ];
    }
    const projected = product(features, w1);
    const inverse = new Int32Array(nodes);
    for (let i = 0; i < nodes; i++) inverse[shuffle[i]] = i;
    return [
      [spmm(forward, projected), spmm(forward, pick(projected, shuffle))],
      ([dReal, dShuffled]) =>
        crossProduct(features, add(spmm(backward, dReal), pick(spmm(backward, dShuffled), inverse))),
    ];
  }

  return () => {
    const [firsts, toW1] = firstLayer(shuffles[step++ % shuffles.length]);
    const hiddens = firsts.map((first) => leaky(add(first, b1)));
    const aggregates = hiddens.map((hidden) => spmm(forward, hidden));
    const embeddings = aggregates.map((aggregate) => leaky(add(product(aggregate, w2), b2)));
    const means = columnSums(embeddings[0]).values.map((sum) => sum / nodes);
    const summary = { shape: [width, 1], values: means.map(sigmoid) };
    const direction = product(bilinear, summary);

    let loss = 0;
    const dScores = embeddings.map((embedding, view) => {
      const scores = product(embedding, direction);
      const sign = view === 0 ? 1 : -1;
      for (let i = 0; i < nodes; i++) {
        const right = sigmoid(sign * scores.values[i]);
        loss -= Math.log(right) / nodes;
        scores.values[i] = (sign * (right - 1)) / nodes;
      }
      return scores;
    });

    const dDirection = add(crossProduct(embeddings[0], dScores[0]), crossProduct(embeddings[1], dScores[1]));
    const slopes = { ...summary, values: summary.values.map((value) => (value * (1 - value)) / nodes) };
    const dEachRealRow = multiply(crossProduct(bilinear, dDirection), slopes);
    const dSeconds = dScores.map((dScore, view) => {
      const dEmbedding = product(dScore, transposed(direction));
      return leaky(view === 0 ? add(dEmbedding, dEachRealRow) : dEmbedding, embeddings[view]);
    });
    const dFirsts = dSeconds.map((dSecond, view) =>
      leaky(spmm(backward, product(dSecond, transposed(w2))), hiddens[view]),
    );
    const ofEachView = dSeconds.map((dSecond, view) => [
      columnSums(dFirsts[view]),
      crossProduct(aggregates[view], dSecond),
      columnSums(dSecond),
    ]);
    update([toW1(dFirsts), ...summed(ofEachView), product(dDirection, transposed(summary))]);
    return [loss];
  };
}

/** The loss, and its gradient in each view's logits. */
function fpromptLoss(logits: Matrix[], { labels, lambda1, lambda2 }: Inputs["fprompt"]): [number, Matrix[]] {
  const [rows, classes] = logits[0].shape;
  let loss = 0;
  const gradients = [1, lambda1].map((weight, view) => {
    const chances = softmax(logits[view]).values;
    const gradient = zeros(rows, classes);
    for (let cell = 0; cell < chances.length; cell++) {
      const isLabel = labels[Math.floor(cell / classes)] === cell % classes;
      const gap = logits[view].values[cell] - logits[1 - view].values[cell];
      loss += ((lambda2 * gap * gap) / 2 - (isLabel ? weight * Math.log(chances[cell]) : 0)) / rows;
      gradient.values[cell] = (weight * (chances[cell] - +isLabel) + 2 * lambda2 * gap) / rows;
    }
    return gradient;
  });
  return [loss, gradients];
}

export function fprompt(inputs: Inputs["fprompt"]) {
  const { weights, features, counterfactual, adjacency, trainRows, learningRate } = inputs;
  const [w1, b1] = layerOf(weights, "backbone.0");
  const [w2, b2] = layerOf(weights, "backbone.1");
  const [w3, b3] = layerOf(weights, "adapter.0");
  const [w4, b4] = layerOf(weights, "adapter.1");
  const {
    "prompts.keys": keys,
    "prompts.tokens": tokens,
    "adapter.mean": mean,
    "adapter.scale": scale,
  } = weights;
  const update = adam([keys, tokens, w3, b3, w4, b4], learningRate);
  const constants = [features, counterfactual].map((x) => add(spmm(adjacency.forward, product(x, w1)), b1));

  return () => {
    const mixture = softmax(product(features, keys));
    const aggregatedMixture = spmm(adjacency.forward, mixture);
    const projectedTokens = product(tokens, w1);
    const prompt = product(aggregatedMixture, projectedTokens);
    const views = constants.map((constant) => {
      const first = leaky(add(copy(constant), prompt));
      const second = leaky(add(product(spmm(trainRows.forward, first), w2), b2));
      const standardised = multiply(add(copy(second), mean, -1), scale);
      const hidden = leaky(add(product(standardised, w3), b3));
      return { first, second, standardised, hidden, logits: add(product(hidden, w4), b4) };
    });
    const [loss, dLogits] = fpromptLoss(
      views.map((view) => view.logits),
      inputs,
    );

    const ofEachView = views.map(({ first, second, standardised, hidden }, view) => {
      const dHidden = leaky(product(dLogits[view], transposed(w4)), hidden);
      const dSecond = leaky(multiply(product(dHidden, transposed(w3)), scale), second);
      return [
        leaky(spmm(trainRows.backward, product(dSecond, transposed(w2))), first),
        crossProduct(standardised, dHidden),
        columnSums(dHidden),
        crossProduct(hidden, dLogits[view]),
        columnSums(dLogits[view]),
      ];
    });
    const [dPrompt, ...ofAdapter] = summed(ofEachView);
    const dMixture = spmm(adjacency.backward, product(dPrompt, transposed(projectedTokens)));
    const dKeys = crossProduct(features, softmaxGradient(dMixture, mixture));
    update([dKeys, product(crossProduct(aggregatedMixture, dPrompt), transposed(w1)), ...ofAdapter]);
    return [loss];
  };
}
