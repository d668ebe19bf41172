// FairGNN (Dai and Wang 2021): a GNN whose embedding hides the group from an adversary, and whose score
// does not covary with it. A second GNN estimates the groups that are not known.
import { z } from "zod";
import { UNKNOWN } from "../arrays.ts";
import {
  Adam,
  abs,
  add,
  binaryCrossEntropy,
  gather,
  mean,
  multiply,
  record,
  replayable,
  sigmoid,
  slice,
  softmax,
  subtract,
  type Tensor,
  tensor,
  Variable,
  weightedSum,
} from "../autograd/index.ts";
import { Backbone, Linear, Parameters } from "../nn/index.ts";
import { backboneOf, defineMethod, type Setup, type Task, taskLoss } from "../training/index.ts";
import { knownMembers } from "./known-groups.ts";

const fairGnnOptions = z.strictObject({
  alpha: z.number().min(0).default(3).describe("α, the weight of the score's covariance with the group"),
  beta: z.number().min(0).default(0.1).describe("β, the weight of the adversary's success"),
  dropout: z.number().min(0).lt(1).default(0.5).describe("share of hidden values that each step zeroes"),
  estimatorSteps: z.int().min(1).default(100).describe("training steps of the group estimator"),
});

const ESTIMATOR_ADAM = { learningRate: 0.01, weightDecay: 5e-4 };
/** Enough to be done by the first validation, and few enough that an abort does not wait long. */
const ESTIMATOR_STEPS_PER_EPOCH = 10;

/** Each call gives ŝ, a column that holds the group where it is known. The first calls train the estimator. */
function groupEstimator(
  { featureCount, settings, options }: Setup<z.output<typeof fairGnnOptions>>,
  task: Task,
): () => Tensor {
  const { knownGroups, graph } = task;
  const parameters = Parameters.fresh(task.random.fork("estimator"));
  const gcn = new Backbone(parameters.at("gcn"), featureCount, {
    backbone: "gcn",
    width: settings.width,
    depth: 2,
  });
  const head = new Linear(parameters.at("head"), gcn.width, 1);
  const adam = new Adam(parameters.trainable(), ESTIMATOR_ADAM);

  const known = knownMembers(task);
  const isIn = (group: number) =>
    tensor(
      knownGroups.map((own) => +(own === group)),
      [graph.nodeCount, 1],
    );
  const [isSecond, isUnknown] = [isIn(1), isIn(UNKNOWN)];
  const estimate = new Variable(isSecond);
  const loss = () => {
    const logits = head.forward(gcn.forward(graph.features, graph.adjacency));
    estimate.assign(add(isSecond, multiply(isUnknown, sigmoid(logits))));
    return mean(binaryCrossEntropy(gather(logits, known.rows), known.groups));
  };
  const step = replayable(() => adam.minimise(loss));
  let stepsLeft = options.estimatorSteps;
  return () => {
    for (let i = 0; i < ESTIMATOR_STEPS_PER_EPOCH && stepsLeft > 0; i++, stepsLeft--) step();
    return estimate;
  };
}

/** x, with its gradient times −β. One pass then trains the adversary on its loss, and the encoder against it. */
function opposed(x: Tensor, beta: number): Tensor {
  return record(x.detach(), [x, (gradient) => multiply(gradient, -beta)]);
}

function covariance(a: Tensor, b: Tensor): Tensor {
  return mean(multiply(subtract(a, mean(a)), b));
}

export const fairGnn = defineMethod({
  name: "fairgnn",
  ignores: () => ["skip"],
  options: fairGnnOptions,
  defaults: { learningRate: 0.01, slope: 0, lastSlope: 1 },
  fair: true,
  needsStatedGroups: () => true,
  onlyTwo: ["groups", "classes"],
  fairnessWeight: { name: "alpha", values: [0, 1, 3, 10, 30] },
  searchSpace: { alpha: [1, 3, 10, 50], beta: [0.1, 1], learningRate: [0.003, 0.01] },
  create(setup) {
    const { parameters, options, settings } = setup;
    const encoder = backboneOf(setup, { frozen: false });
    const head = new Linear(parameters.at("head"), encoder.width, 2);
    return {
      logits: ({ features, adjacency }, rows) => head.forward(encoder.forward(features, adjacency, rows)),
      embed: ({ features, adjacency }) => encoder.forward(features, adjacency),
      trainer(task) {
        const { graph, train, random } = task;
        const estimateGroups = groupEstimator(setup, task);
        const adversary = new Linear(Parameters.fresh(random.fork("adversary")), encoder.width, 1);
        const priorShift = tensor(task.priorShift);
        const dropout = (hidden: Tensor, layer: number) =>
          layer < settings.depth - 1 ? random.dropout(hidden, options.dropout) : hidden;
        const adam = new Adam([...parameters.trainable(), adversary.weight, adversary.bias], settings);

        const loss = (groups: Tensor) => {
          const h = encoder.forward(graph.features, graph.adjacency, undefined, dropout);
          const logits = head.forward(h);
          const scores = slice(softmax(add(logits, priorShift)), 1, 1, 2);
          return weightedSum(
            taskLoss(gather(logits, train.rows), task),
            [options.alpha, () => abs(covariance(groups, scores))],
            [1, () => mean(binaryCrossEntropy(adversary.forward(opposed(h, options.beta)), groups))],
          );
        };
        const step = replayable((groups: Tensor) => adam.minimise(() => loss(groups)));
        return () => step(estimateGroups());
      },
    };
  },
});
