// Our two steps, each with all that a peer needs to train the same model from the same start.
import { Adam, Random, replayable } from "#lib/autograd/index";
import type { FPrompt } from "#lib/fprompt/network";
import { fpromptOptions } from "#lib/fprompt/options";
import { type Architecture, Backbone, Parameters, type Weights } from "#lib/nn/index";
import { startPretraining } from "#lib/pretrain/index";
import { infomax } from "#lib/pretrain/infomax";
import { resolveRecipe } from "#lib/study/recipe";
import type { Run } from "#lib/study/run";
import { startTraining } from "#lib/training/fit";
import { Scorer } from "#lib/training/scorer";
import { matrixOf } from "./matrix.ts";

/** The first loss checks the forward pass, and the second the gradients and Adam. */
export const CHECKED_STEPS = 2;

export const LOSS_TOLERANCE = 1e-4;

/** Large, so that the gradients show in the second loss. No decay, since tfjs's Adam has none. */
const ADAM = { learningRate: 0.01, weightDecay: 0 };

type Size = Pick<Architecture, "backbone" | "width">;

const recipeOf = ({ backbone, width }: Size) => resolveRecipe({ preset: "paper", backbone, width, ...ADAM });

/** Weights that start at zero would hide a wrong gradient, and would put GAT's scores on LeakyReLU's kink. */
function withoutZeros(network: { parameters: Parameters }): Weights {
  const random = new Random("in place of zeros");
  const filled = Object.entries(network.parameters.export()).map(([name, weight]) => [
    name,
    weight.values.some(Boolean) ? weight : matrixOf(random.uniform(weight.shape, 0.1)),
  ]);
  return Object.fromEntries(filled);
}

export function infomaxModel(run: Run, size: Size) {
  const recipe = recipeOf(size);
  const { graph } = run.prepare(recipe).task;
  const parameters = Parameters.fresh(
    new Random("weights"),
    withoutZeros(startPretraining(graph, recipe.pretraining, 0)),
  );
  const backbone = new Backbone(parameters.at("backbone"), graph.features.width, recipe.pretraining);
  const weights = parameters.trainable();
  const loss = infomax({ backbone, weights, graph, parameters, random: new Random("shuffles") });
  const adam = new Adam(parameters.trainable(), ADAM);
  const sameDraws = new Random("shuffles");
  const model = {
    learningRate: ADAM.learningRate,
    weights: parameters.export(),
    graph: graph.adjacency.pattern.toCsr(),
    features: matrixOf(graph.features.dense()),
    /** Those of our first steps. A peer takes them in turn, and is spared drawing its own. */
    shuffles: Array.from({ length: CHECKED_STEPS }, () => sameDraws.sample(graph.nodeCount).picked.toArray()),
  };
  return { model, step: replayable(() => adam.minimise(loss)) };
}

export function fpromptModel(run: Run, size: Size) {
  const { task, blueprint } = run.prepare(recipeOf(size));
  const { lambda1, lambda2 } = fpromptOptions.parse(blueprint.options);
  const { scorer, step } = startTraining(blueprint, task, withoutZeros(Scorer.fresh(blueprint)));
  const network = scorer.network as FPrompt;
  const model = {
    learningRate: ADAM.learningRate,
    lambda1,
    lambda2,
    weights: scorer.parameters.export(),
    graph: network.adjacency(task.graph).pattern.toCsr(),
    features: matrixOf(task.graph.features.dense()),
    counterfactual: matrixOf(network.counterfactual(task.graph).dense()),
    trainNodes: task.train.nodes,
    labels: task.train.labels,
  };
  return { model, step };
}

export type InfomaxModel = ReturnType<typeof infomaxModel>["model"];
export type FPromptModel = ReturnType<typeof fpromptModel>["model"];
