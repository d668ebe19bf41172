// Trains the default model: its branches, then the frontier, of which the policy picks one point.

import { add, type Scope, tensor } from "../autograd/index.ts";
import { pacer } from "../io/index.ts";
import { limitsOf, type Panel } from "../policy/index.ts";
import { deciding, type Fit, panelOf, policyOutcome, validate, type Work } from "../training/index.ts";
import { type Branches, trainBranches } from "./branches.ts";
import type { FPromptOptions } from "./options.ts";
import { checkDirections } from "./table/directions.ts";
import { Folds } from "./table/folds.ts";
import { mitigate } from "./table/mitigate.ts";

/** The learning curve is only drawn, and chooses nothing. */
const CURVE_ROWS = 3000;

/** The first `count` rows of the folds, weighted to the population's class shares. */
function panelOn({ task, blueprint }: Work<FPromptOptions>, folds: Folds, count: number): Panel {
  const weights = folds.weights
    .slice(0, count)
    .map((weight, row) => weight * folds.classWeights[folds.labels[row]]);
  const isEven = weights.every((weight) => weight === 1);
  return panelOf(task, blueprint, folds.nodes.subarray(0, count), isEven ? undefined : weights);
}

/** The held-out figures of the unmitigated model: as it learnt, and with and without the links. */
function recordOf(
  work: Work<FPromptOptions>,
  folds: Folds,
  { links, table, trial }: Branches,
  priorShift: readonly number[],
) {
  const { classCount } = work.blueprint;
  const count = table.heldOut.length / classCount;
  const [whole, sample] = [count, Math.min(count, CURVE_ROWS)].map((rows) => panelOn(work, folds, rows));
  const metricsOf = (logits: Float32Array, panel = whole) => {
    const shifted = logits
      .subarray(0, panel.rows.nodes.length * classCount)
      .map((logit, cell) => logit + priorShift[cell % classCount]);
    return panel.metrics(shifted, panel.cut(shifted));
  };
  return {
    bestEpoch: table.bestStep,
    curve: table.checks.map(({ step, loss, logits }) => ({
      epoch: step,
      loss,
      validation: metricsOf(logits, sample),
    })),
    ...(trial && {
      links: {
        without: metricsOf(trial.without).auc,
        with: metricsOf(trial.with).auc,
        used: links !== "none",
      },
    }),
  };
}

export async function fitTwoBranches(owner: Scope, work: Work<FPromptOptions>): Promise<Fit> {
  const { task } = work;
  const { options, settings, encoding, classCount } = work.blueprint;
  const { favourable } = task;
  checkDirections(encoding, settings);
  const pause = pacer({ signal: work.watcher("table").signal });
  const folds = new Folds(task, owner);
  await pause();
  const branches = await trainBranches(owner, work, folds);
  const { links, table, graphBranch } = branches;
  const blueprint = { ...work.blueprint, options: { ...options, links } };
  if (task.graph.isLarge) task.graph.unload();

  const priorShift = folds.classWeights.map((weight) => (settings.priorCorrection ? Math.log(weight) : 0));
  const count = folds.judgedCount;
  const offsets = owner.keep(() => {
    const logits =
      graphBranch?.logits.subarray(0, count * classCount) ?? new Float32Array(count * classCount);
    return add(tensor(logits, [count, classCount]), tensor(priorShift));
  });
  await pause();
  const judged = { folds, panel: panelOn(work, folds, count), offsets };
  const { frontier, panel, moveTo } = await mitigate(
    owner,
    table,
    judged,
    limitsOf(settings),
    work.watcher("frontier"),
  );
  const readings = frontier.points.map(({ reading }) => reading);

  const modelAt = (position: number) => {
    const { heldOut, ensemble } = moveTo(frontier.points[position]);
    const weights = {
      ...graphBranch?.weights,
      ...table.parameters.export(),
      priorShift: { shape: [classCount], values: Float32Array.from(priorShift) },
    };
    const stated = panel.rows.point;
    const point = position === 0 || "share" in stated ? stated : { share: readings[0].share };
    const cut = panel.cut(ensemble, point);
    const model = deciding({ blueprint, weights }, point, cut, favourable);
    const share = panel.shareAt(cut, ensemble);
    return {
      ...model,
      share,
      validation: { reading: readings[position], nodes: panel.rows.nodes, logits: heldOut },
    };
  };
  const chosen = frontier.choose();
  const unmitigated = modelAt(0);
  await pause();
  const model = chosen === 0 ? unmitigated : modelAt(chosen);
  await pause();
  return {
    ...model,
    validation: validate(panel, model.validation.logits, readings[chosen]),
    ...recordOf(work, folds, branches, priorShift),
    unmitigated,
    policy: policyOutcome(task, model.blueprint, panel, readings, chosen, model.share),
  };
}
