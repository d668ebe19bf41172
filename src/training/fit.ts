// Trains a method on a task, and keeps the epoch and the candidate that validate best.
import { Scope, tensor, Variable } from "../autograd/index.ts";
import type { Metrics } from "../metrics/index.ts";
import type { Weights } from "../nn/index.ts";
import { choose, type Validation } from "../policy/index.ts";
import { diverged, runEpochs, type Watcher } from "./loop.ts";
import { type Blueprint, Scorer } from "./scorer.ts";
import type { Task } from "./task.ts";
import { validate } from "./validation.ts";

export interface CurvePoint {
  readonly epoch: number;
  readonly loss: number;
  readonly validation: Metrics;
}

export interface Fit {
  /** Its options are those of the chosen candidate. */
  readonly blueprint: Blueprint;
  readonly weights: Weights;
  readonly validation: Validation;
  readonly bestEpoch: number;
  readonly curve: readonly CurvePoint[];
}

/** `initial` holds the pre-trained backbone, for a method that starts from one. */
export async function fit(
  blueprint: Blueprint,
  task: Task,
  initial: Weights,
  watcher: Watcher,
): Promise<Fit> {
  const fits: Fit[] = [];
  for (const options of blueprint.method.candidates?.(blueprint.options) ?? [blueprint.options]) {
    const owner = new Scope(task.graph.device);
    try {
      fits.push(await fitOne(owner, { ...blueprint, options }, task, initial, watcher));
    } finally {
      owner.dispose();
      task.graph.forget();
    }
  }
  return fits[
    choose(
      fits.map(({ validation }) => validation),
      preferenceOf(blueprint),
    )
  ];
}

const preferenceOf = ({ method, settings }: Blueprint) => ({
  gapWeight: method.fair ? settings.gapWeight : 0,
});

/** A network and its training step, ready to run. The open scope owns them. */
export function startTraining(blueprint: Blueprint, task: Task, initial: Weights) {
  const scorer = Scorer.fresh(blueprint, initial);
  scorer.priorShift.assign(tensor(task.priorShift));
  // Every candidate gets the same draws, whatever was trained before it.
  const own = { ...task, random: task.random.fork("training") };
  const step = scorer.network.trainer(own);
  const nextBatch = scorer.network.batches?.(own) ?? (() => own);
  return { scorer, step: () => step(nextBatch()) };
}

async function fitOne(
  owner: Scope,
  blueprint: Blueprint,
  task: Task,
  initial: Weights,
  watcher: Watcher,
): Promise<Fit> {
  const { epochs, validateEvery, patience } = blueprint.settings;
  const preference = preferenceOf(blueprint);
  const { scorer, step } = owner.run(() => startTraining(blueprint, task, initial));
  const variables = scorer.parameters.changeable();
  const saved = owner.run(() => variables.map((variable) => new Variable(variable)));
  const validateNow = (epoch: number) => {
    const probabilities = scorer.probabilities(task.graph, task.validation.rows);
    if (probabilities.includes(Number.NaN)) throw diverged(epoch);
    return validate(probabilities, task, preference);
  };

  const curve: CurvePoint[] = [];
  let best: { epoch: number; validation: Validation } | undefined;
  let mostSkill = 0;
  const atCheck = (epoch: number, loss: number) => {
    const validation = validateNow(epoch);
    curve.push({ epoch, loss, validation: validation.metrics });
    mostSkill = Math.max(mostSkill, validation.skill);
    if (!best || choose([best.validation, validation], preference, mostSkill) === 1) {
      best = { epoch, validation };
      for (const [i, variable] of variables.entries()) saved[i].assign(variable);
    }
    return epoch - best.epoch < patience * validateEvery;
  };
  await runEpochs({ ...watcher, owner, step, epochs, checkEvery: validateEvery, atCheck });

  for (const [i, variable] of variables.entries()) variable.assign(saved[i]);
  owner.keep(() => scorer.network.calibrate?.(task));
  const weights = scorer.parameters.export();
  const bestEpoch = best?.epoch ?? 0;
  return { blueprint, weights, validation: validateNow(bestEpoch), bestEpoch, curve };
}
