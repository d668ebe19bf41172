// Pre-trains a backbone on a graph, with no labels and no groups.
import { z } from "zod";
import { Adam, Random, replayable, Scope } from "../autograd/index.ts";
import { Backbone, Parameters, type Weights } from "../nn/index.ts";
import { architectureFields, type DeviceGraph, keyOf, runEpochs, type Watcher } from "../training/index.ts";
import { grace } from "./grace.ts";
import { infomax } from "./infomax.ts";
import { simgrace } from "./simgrace.ts";
import type { Strategy } from "./strategy.ts";

export const STRATEGIES = { infomax, grace, simgrace } satisfies Record<string, Strategy>;

const WEIGHT_DECAY = 1e-5;
const CHECK_EVERY = 10;

export const pretrainingSchema = z.object({
  ...architectureFields,
  pretrain: keyOf(STRATEGIES).default("infomax").describe("pre-training strategy"),
  pretrainEpochs: z.int().min(0).default(200).describe("pre-training epochs"),
  pretrainLearningRate: z.number().positive().default(0.001).describe("Adam's step size in pre-training"),
});

export type Pretraining = z.output<typeof pretrainingSchema>;

/** A backbone's variables and its pre-training step, ready to run. The open scope owns them. */
export function startPretraining(graph: DeviceGraph, settings: Pretraining, seed: number) {
  const random = new Random(seed).fork("pre-training");
  const parameters = Parameters.fresh(random.fork("weights"));
  const backbone = new Backbone(parameters.at("backbone"), graph.features.width, settings);
  const loss = STRATEGIES[settings.pretrain]({
    backbone,
    weights: parameters.at("backbone").trainable(),
    graph,
    parameters: parameters.at("pretext"),
    random,
  });
  const adam = new Adam(parameters.trainable(), {
    learningRate: settings.pretrainLearningRate,
    weightDecay: WEIGHT_DECAY,
  });
  return { parameters: parameters.at("backbone"), step: replayable(() => adam.minimise(loss)) };
}

export async function pretrainBackbone(
  graph: DeviceGraph,
  settings: Pretraining,
  seed: number,
  watcher: Watcher,
): Promise<Weights> {
  const owner = new Scope(graph.device);
  try {
    const { parameters, step } = owner.run(() => startPretraining(graph, settings, seed));
    await runEpochs({ ...watcher, owner, step, epochs: settings.pretrainEpochs, checkEvery: CHECK_EVERY });
    return parameters.export();
  } finally {
    owner.dispose();
  }
}
