// FairVGNN (Wang et al. 2022): learned masks m hide the columns from which a discriminator could tell the
// group in h = Â(X ⊙ m)W + b, and a column's weights are clamped by how often it is hidden.
import { z } from "zod";
import {
  Adam,
  add,
  binaryCrossEntropy,
  clamp,
  crossEntropy,
  divide,
  greater,
  indices,
  log,
  matmul,
  mean,
  multiply,
  negate,
  type Random,
  replayable,
  reshape,
  type Selection,
  sigmoid,
  square,
  type Tensor,
  type Variable,
  weightedSum,
  zeros,
} from "../autograd/index.ts";
import { GcnLayer, Linear, Parameters, zero } from "../nn/index.ts";
import { normalise } from "../sparse/index.ts";
import { type DeviceGraph, defineMethod, type Network, type Setup, type Task } from "../training/index.ts";
import { knownMembers } from "./known-groups.ts";

const steps = z.int().min(0).max(100);

const fairVgnnOptions = z.strictObject({
  masks: z.int().min(1).max(100).default(10).describe("masks drawn at a time"),
  discriminatorSteps: steps
    .default(5)
    .describe("steps per epoch in which the discriminator learns the group"),
  classifierSteps: steps.min(1).default(5).describe("steps per epoch on the labels"),
  generatorSteps: steps.default(10).describe("steps per epoch against the discriminator"),
  keep: z.number().min(0).default(0).describe("r, the weight of keeping columns unmasked"),
  clamp: z
    .union([z.number().positive(), z.literal("none")])
    .default(1)
    .describe("c, the bound on an unmasked column's weights"),
  adversaryRate: z
    .number()
    .positive()
    .default(0.001)
    .describe("Adam's step size for the masks and the discriminator"),
});

type Options = z.output<typeof fairVgnnOptions>;

/** Short of 1, so that the noise is finite. */
const NOISE_BOUND = 1 - 1e-6;

class FairVgnn implements Network {
  readonly #setup: Setup<Options>;
  readonly #encoder: GcnLayer;
  readonly #head: Linear;
  /** Each column's log odds of being kept. */
  readonly #keepLogits: Variable;

  constructor(setup: Setup<Options>) {
    const { parameters, featureCount, classCount, settings } = setup;
    this.#setup = setup;
    this.#encoder = new GcnLayer(parameters.at("encoder"), featureCount, settings.width);
    this.#head = new Linear(parameters.at("head"), settings.width, classCount);
    this.#keepLogits = parameters.weight("keepLogits", [featureCount, 1], zero);
  }

  /** The mean of the logits under hard masks, which is the logits under the mean mask. */
  logits(graph: DeviceGraph, rows?: Selection): Tensor {
    return this.#outputs(this.#head, this.#meanMask(), graph, rows);
  }

  embed({ features, adjacency }: DeviceGraph): Tensor {
    const { inputWeight, bias } = this.#encoder;
    return features.propagate(normalise(adjacency, "symmetric"), multiply(inputWeight, this.#meanMask()), {
      bias,
    });
  }

  trainer(task: Task): () => Tensor {
    const { options, settings } = this.#setup;
    const { graph, train, random } = task;
    const known = knownMembers(task);
    const targets = indices([...train.labels].flatMap((label) => new Array(options.masks).fill(label)));
    const discriminator = new Linear(Parameters.fresh(random.fork("discriminator")), settings.width, 1);
    const encoder = [this.#encoder.inputWeight, this.#encoder.bias];
    const classifier = [...encoder, this.#head.weight, this.#head.bias];
    const generator = [...encoder, this.#keepLogits];
    const critic = [discriminator.weight, discriminator.bias];
    const adam = new Adam(
      [...classifier, { variables: [this.#keepLogits, ...critic], learningRate: options.adversaryRate }],
      settings,
    );
    const repeat = (count: number, variables: Variable[], loss: () => Tensor) =>
      Array.from({ length: count }, () => adam.minimise(loss, variables));

    return replayable(() => {
      const masks = sigmoid(this.#noisyLogits(random));
      repeat(options.discriminatorSteps, critic, () =>
        mean(binaryCrossEntropy(this.#outputs(discriminator, masks, graph, known.rows), known.groups)),
      );
      const [loss] = repeat(options.classifierSteps, classifier, () => {
        const logits = this.#outputs(this.#head, masks, graph, train.rows);
        return mean(crossEntropy(reshape(logits, [targets.length, task.classCount]), targets));
      });
      repeat(options.generatorSteps, generator, () => {
        const fresh = sigmoid(this.#noisyLogits(random));
        const guesses = sigmoid(this.#outputs(discriminator, fresh, graph));
        return weightedSum(squaredError(guesses, 0.5), [options.keep, () => squaredError(fresh, 1)]);
      });
      const { inputWeight } = this.#encoder;
      if (options.clamp !== "none")
        inputWeight.assign(clamp(inputWeight, multiply(mean(masks, 1), options.clamp)));
      return loss;
    });
  }

  /** [columns, 1] */
  #meanMask(): Tensor {
    return mean(greater(this.#noisyLogits(this.#setup.random.fork("masks")), zeros([])), 1);
  }

  /** [columns, masks]. Gumbel-softmax over "keep" and "drop" is the sigmoid of this: one logit plus logistic noise. */
  #noisyLogits(random: Random): Tensor {
    const { featureCount, options } = this.#setup;
    const u = random.uniform([featureCount, options.masks], NOISE_BOUND);
    return add(this.#keepLogits, log(divide(add(u, 1), add(negate(u), 1))));
  }

  /**
   * A linear layer V, c on h, as [rows, masks × outputs]. It is ÂX(m ⊙ WV) + bV + c, so all the masks
   * share one product with the constant ÂX, and h is never built.
   */
  #outputs(layer: Linear, masks: Tensor, { features, adjacency }: DeviceGraph, rows?: Selection): Tensor {
    const { inputWeight, bias } = this.#encoder;
    const [columns, count] = masks.shape;
    const outputs = layer.weight.width;
    const weights = multiply(
      reshape(masks, [columns, count, 1]),
      reshape(matmul(inputWeight, layer.weight), [columns, 1, outputs]),
    );
    const biases = add(zeros([count, outputs]), layer.forward(bias));
    const aggregate = features.aggregate(normalise(adjacency, "symmetric").selectRows(rows));
    return matmul(aggregate, reshape(weights, [columns, count * outputs]), {
      bias: reshape(biases, [count * outputs]),
    });
  }
}

const squaredError = (x: Tensor, target: number) => mean(square(add(x, -target)));

export const fairVgnn = defineMethod({
  name: "fairvgnn",
  ignores: () => ["backbone", "depth", "slope", "lastSlope", "skip"],
  options: fairVgnnOptions,
  defaults: {
    width: 16,
    depth: 1,
    lastSlope: 1,
    learningRate: 0.01,
    epochs: 200,
    validateEvery: 2,
    patience: 25,
  },
  fair: true,
  needsStatedGroups: () => true,
  onlyTwo: ["groups"],
  fairnessWeight: { name: "clamp", values: ["none", 1, 0.3, 0.1, 0.03] },
  searchSpace: { generatorSteps: [5, 10], keep: [0, 0.5], clamp: [0.1, 1], adversaryRate: [0.001, 0.01] },
  create: (setup) => new FairVgnn(setup),
});
