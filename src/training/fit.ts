// Trains a method on a task, and keeps the epoch and the candidate that validate best.
import { type Scope, tensor } from "../autograd/index.ts";
import type { Weights } from "../nn/index.ts";
import { limitsOf, type Panel } from "../policy/index.ts";
import { Checks, stepperOf } from "./batches.ts";
import { owning } from "./execution.ts";
import { diverged, runEpochs } from "./loop.ts";
import type { Blueprint, CurvePoint, Fit, Validation, Work } from "./method.ts";
import { Scorer } from "./scorer.ts";
import { Snapshot } from "./snapshot.ts";
import type { Task } from "./task.ts";
import { chooseAmong, deciding, panelOf, policyOutcome, validate } from "./validation.ts";

export async function fit(work: Work): Promise<Fit> {
  const { blueprint, task } = work;
  const { method } = blueprint;
  const fits: Fit[] = [];
  for (const options of method.candidates?.(blueprint.options) ?? [blueprint.options]) {
    const candidate = { ...work, blueprint: { ...blueprint, options } };
    try {
      fits.push(
        await (method.fit?.(candidate) ?? owning(task.graph.device, (owner) => fitNetwork(owner, candidate))),
      );
    } finally {
      task.graph.unload();
    }
  }
  return fits[
    chooseAmong(
      fits.map(({ validation }) => validation),
      preferenceOf(blueprint),
    )
  ];
}

/** A plain method is a yardstick: it is measured against the limits, and not chosen by them. */
const preferenceOf = ({ method, settings }: Blueprint) =>
  method.fair ? { limits: limitsOf(settings), gapWeight: settings.gapWeight } : {};

/** A network and its training step, ready to run. The open scope owns them. */
export function startTraining(blueprint: Blueprint, task: Task, initial: Weights) {
  const scorer = Scorer.fresh(blueprint, initial);
  scorer.priorShift.assign(tensor(task.priorShift));
  // Every candidate gets the same draws, whatever was trained before it.
  const own = { ...task, random: task.random.fork("training") };
  return { scorer, step: stepperOf(scorer.network, own, blueprint.settings) };
}

async function fitNetwork(owner: Scope, work: Work): Promise<Fit> {
  const { blueprint, task } = work;
  const { method, settings } = blueprint;
  const { epochs, validateEvery, patience } = settings;
  const initial = method.pretrained ? await work.backbone() : {};
  const { scorer, step } = owner.run(() => startTraining(blueprint, task, initial));
  const best = owner.run(() => new Snapshot(scorer.parameters.changeable()));
  const checks = owner.run(() => new Checks(scorer.network, task, settings));
  const checked = panelOf(task, blueprint, checks.validation.nodes);
  const validated = (panel: Panel, logits: Float32Array, epoch: number) => {
    if (!logits.every(Number.isFinite)) throw diverged(epoch);
    return validate(panel, logits);
  };

  const curve: CurvePoint[] = [];
  let leader: Validation | undefined;
  let [bestEpoch, mostSkill] = [0, 0];
  const atCheck = (epoch: number, loss: number) => {
    const validation = validated(checked, checks.logits(scorer), epoch);
    curve.push({ epoch, loss, validation: validation.metrics });
    mostSkill = Math.max(mostSkill, validation.reading.skill);
    if (!leader || chooseAmong([leader, validation], preferenceOf(blueprint), mostSkill) === 1) {
      [leader, bestEpoch] = [validation, epoch];
      best.take();
    }
    return epoch - bestEpoch < patience * validateEvery;
  };
  await runEpochs({ ...work.watcher(method.name), owner, step, epochs, checkEvery: validateEvery, atCheck });

  best.restore();
  const panel =
    checks.validation === task.validation ? checked : panelOf(task, blueprint, task.validation.nodes);
  checks.dispose();
  owner.keep(() => scorer.network.calibrate?.(task));
  const logits = owner.keep(() => scorer.logits(task.graph, task.validation.rows).toArray());
  const validation = validated(panel, logits, bestEpoch);
  const trained = { blueprint, weights: scorer.parameters.export() };
  const model = deciding(trained, task.point, validation.reading.cut, task.favourable);
  const policy = policyOutcome(task, model.blueprint, panel, [validation.reading]);
  return { ...model, validation, bestEpoch, curve, policy };
}
