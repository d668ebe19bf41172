// Pre-trains a backbone on a graph, with no labels and no groups.
import { z } from "zod";
import { Adam, Random, replayable, Scope } from "../autograd/index.ts";
import { Draws } from "../draws.ts";
import { Backbone, Parameters, type Weights } from "../nn/index.ts";
import {
  architectureFields,
  type DeviceGraph,
  isSampled,
  keyOf,
  runEpochs,
  Sampler,
  samplingField,
  type Watcher,
} from "../training/index.ts";
import { grace } from "./grace.ts";
import { infomax } from "./infomax.ts";
import { simgrace } from "./simgrace.ts";
import type { Pretext, Strategy } from "./strategy.ts";

export const STRATEGIES = { infomax, grace, simgrace } satisfies Record<string, Strategy>;

const WEIGHT_DECAY = 1e-5;
const CHECK_EVERY = 10;

export const pretrainingSchema = z.object({
  ...architectureFields,
  pretrain: keyOf(STRATEGIES).default("infomax").describe("pre-training strategy"),
  sampling: samplingField,
  pretrainEpochs: z
    .int()
    .min(0)
    .default(200)
    .describe("pre-training epochs, where the method has no default of its own"),
  pretrainLearningRate: z
    .number()
    .positive()
    .default(0.001)
    .describe("Adam's step size in pre-training, where the method has no default of its own"),
});

export type Pretraining = z.output<typeof pretrainingSchema>;

function samplesOf(graph: DeviceGraph, depth: number, random: Random): Pretext["sample"] {
  const sampler = new Sampler(graph, depth, new Draws(random.fork("samples").nextKey()));
  const nextCentres = sampler.passesOver(graph.nodeCount);
  return () => sampler.around(nextCentres());
}

/** A backbone's variables and its pre-training step, ready to run. The open scope owns them. */
export function startPretraining(graph: DeviceGraph, settings: Pretraining, seed: number) {
  const random = new Random(seed).fork("pre-training");
  const parameters = Parameters.fresh(random.fork("weights"));
  const backbone = new Backbone(parameters.at("backbone"), graph.features.width, settings);
  const sample = isSampled(graph, settings) ? samplesOf(graph, settings.depth, random) : undefined;
  const loss = STRATEGIES[settings.pretrain]({
    backbone,
    weights: parameters.at("backbone").trainable(),
    graph,
    sample,
    parameters: parameters.at("pretext"),
    random,
  });
  const adam = new Adam(parameters.trainable(), {
    learningRate: settings.pretrainLearningRate,
    weightDecay: WEIGHT_DECAY,
  });
  const step = () => adam.minimise(loss);
  return { parameters: parameters.at("backbone"), step: sample ? step : replayable(step) };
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
