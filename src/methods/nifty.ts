// NIFTY (Agarwal et al. 2021): a Lipschitz encoder whose embedding of a node agrees between a noisy view
// of the graph and another in which everyone's sensitive column is flipped.
import { z } from "zod";
import {
  Adam,
  add,
  full,
  leakyRelu,
  mean,
  multiply,
  replayable,
  sum,
  type Tensor,
  tensor,
  unitLength,
} from "../autograd/index.ts";
import { InputError, option } from "../errors.ts";
import { groupMeans, groupMembers } from "../groups/index.ts";
import { BatchNorm, ColumnMasked, Linear, Parameters, Prompted, SpectralNorm } from "../nn/index.ts";
import { maskEdges } from "../sparse/index.ts";
import { backboneOf, defineMethod, type Setup, type Task, taskLoss } from "../training/index.ts";

const share = z.number().min(0).max(1);

const niftyOptions = z.strictObject({
  lambda: share.lt(1).default(0.6).describe("λ, the weight of the views' agreement; the labels get 1 − λ"),
  flip: z.boolean().default(true).describe("flip the sensitive column in the second view"),
  noise: share.default(0.1).describe("share of the other columns that get noise in a view"),
  edgeDropout: share.default(0.001).describe("share of the edges that a view drops"),
});

/** Returns a function that draws the two views. Noise and the flip are both affine, and fold into the first layer. */
function viewMaker(
  { featureCount, sensitivePositions, options }: Setup<z.output<typeof niftyOptions>>,
  task: Task,
) {
  const { features, adjacency, nodeKeys, nodeCount } = task.graph;
  const { random } = task;
  const byColumn = (ofSensitive: number, ofOthers: number) =>
    tensor(
      Array.from({ length: featureCount }, (_, i) =>
        sensitivePositions.includes(i) ? ofSensitive : ofOthers,
      ),
    );
  const isOrdinary = byColumn(0, 1);
  const everyone = full([nodeCount, 1], 1);

  // s → μ₀ + μ₁ − s swaps the values of a two-valued column, and the groups' means of any other.
  const means = groupMeans(features, groupMembers(task.knownGroups, task.groupCount));
  const plain = { signal: features, shift: full([1, featureCount], 0) };
  const flipped = {
    signal: new ColumnMasked(features, byColumn(-1, 1)),
    shift: multiply(sum(means, 0), byColumn(1, 0)),
  };

  return () =>
    [plain, options.flip ? flipped : plain].map(({ signal, shift }) => {
      const noisy = multiply(random.bernoulli([featureCount], options.noise), isOrdinary);
      return {
        features: new Prompted(signal, everyone, add(shift, multiply(noisy, random.normal([1])))),
        adjacency: maskEdges(adjacency, { key: random.nextKey(), nodeKeys, keep: 1 - options.edgeDropout }),
      };
    });
}

/** Linear, batch norm, ReLU, linear. */
function block(parameters: Parameters, width: number): (x: Tensor) => Tensor {
  const [hidden, output] = [0, 1].map((layer) => new Linear(parameters.at(layer), width, width));
  const norm = new BatchNorm(parameters.at("norm"), width);
  return (x) => output.forward(leakyRelu(norm.forward(hidden.forward(x), { training: true }), 0));
}

/** −½[cos(q₁, sg p₂) + cos(q₂, sg p₁)], where p projects a view's embedding and q predicts the other's p. */
function siameseLoss(parameters: Parameters, width: number): (embeddings: Tensor[]) => Tensor {
  const projector = block(parameters.at("projector"), width);
  const norm = new BatchNorm(parameters.at("norm"), width);
  const predictor = block(parameters.at("predictor"), width);
  const agreement = (own: Tensor, other: Tensor) =>
    mean(sum(multiply(unitLength(predictor(own)), unitLength(other.detach())), -1));
  return (embeddings) => {
    const [p1, p2] = embeddings.map((h) => norm.forward(projector(h), { training: true }));
    return multiply(add(agreement(p1, p2), agreement(p2, p1)), -0.5);
  };
}

export const nifty = defineMethod({
  name: "nifty",
  ignores: () => ["skip"],
  options: niftyOptions,
  defaults: { sensitiveAsFeature: true, width: 16, depth: 1, lastSlope: 1, learningRate: 0.03 },
  fair: true,
  needsStatedGroups: () => true,
  onlyTwo: ["groups"],
  fairnessWeight: { name: "lambda", values: [0, 0.2, 0.4, 0.6, 0.8] },
  searchSpace: { lambda: [0.2, 0.6], noise: [0.1, 0.3], learningRate: [0.003, 0.01, 0.03] },
  create(setup) {
    const { parameters, options, settings, classCount, sensitivePositions } = setup;
    if (options.flip && sensitivePositions.length === 0) {
      throw new InputError(
        `nifty flips the sensitive column, so that must be a feature. Set ${option("sensitiveAsFeature")}.`,
      );
    }
    const encoder = backboneOf(setup, { frozen: false });
    const head = new Linear(parameters.at("head"), encoder.width, classCount);
    return {
      logits: ({ features, adjacency }, rows) => head.forward(encoder.forward(features, adjacency, rows)),
      embed: ({ features, adjacency }) => encoder.forward(features, adjacency),
      trainer(task) {
        const drawViews = viewMaker(setup, task);
        const siamese = Parameters.fresh(task.random.fork("siamese"));
        const disagreement = siameseLoss(siamese, encoder.width);
        const spectral = new SpectralNorm([...parameters.trainable(), ...siamese.trainable()], task.random);
        // Batch norm cancels the encoder's last bias, so in that step Adam would follow rounding errors.
        const encoderMatrices = parameters
          .at("backbone")
          .trainable()
          .filter(({ shape }) => shape.length === 2);
        const agreeing = new Adam(spectral.trained([...encoderMatrices, ...siamese.trainable()]), settings);
        const classifying = new Adam(spectral.trained(parameters.trainable()), settings);

        return replayable(() => {
          const views = drawViews();
          const embed = () => {
            spectral.apply();
            return views.map((view) => encoder.forward(view.features, view.adjacency, task.train.rows));
          };
          if (options.lambda > 0) agreeing.minimise(() => multiply(disagreement(embed()), options.lambda));
          return classifying.minimise(() => {
            const [first, second] = embed().map((h) => taskLoss(head.forward(h), task));
            return multiply(add(first, second), (1 - options.lambda) / 2);
          });
        });
      },
    };
  },
});
