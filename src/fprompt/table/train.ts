// Trains the table branch's members on small batches, and keeps the moving average that has the least held-out loss.

import { mean as meanOfValues } from "../../arrays.ts";
import {
  Adam,
  crossEntropy,
  type Indices,
  mean,
  multiply,
  replayable,
  reshape,
  type Scope,
  Selection,
  type Tensor,
} from "../../autograd/index.ts";
import { Draws } from "../../draws.ts";
import type { Parameters } from "../../nn/index.ts";
import {
  diverged,
  owning,
  runEpochs,
  type Setup,
  Snapshot,
  type Task,
  type Watcher,
} from "../../training/index.ts";
import type { FPromptOptions } from "../options.ts";
import { TableBranch } from "./branch.ts";
import { Directions, freeFeatures } from "./directions.ts";
import type { Folds } from "./folds.ts";
import { chanceDrift, shrink } from "./lasso.ts";

/** The size of a batch at which Adam takes its full step size. Smaller batches take smaller steps. */
const BATCH_ROWS = 512;
const LEAST_BATCH_ROWS = 64;
/** A pass over the rows takes this many steps at least, and at most, as far as the size of a batch allows. */
const FEWEST_BATCHES = 32;
const MOST_BATCHES = 200;
const MOST_STEPS = 3000;
/** How far the average moves towards the weights each time. */
const AVERAGING = 0.08;
/** At first the average follows closely, so that it forgets the initial weights. */
const WARM_UP = 3;
const WEIGHT_DECAY = 0.01;
const CHECK_EVERY = 4;
/** Later checks lie further apart, by this factor. */
const CHECK_GROWTH = 1.25;
const CHECKED_BATCH_ROWS = 2048;
/** The held-out loss is followed on this many rows. */
const CHECKED_ROWS = 12_000;
/** Training stops once the loss has not fallen by LEAST_GAIN for this share of the steps so far. */
const PATIENCE = 0.4;
const LEAST_PATIENCE = 24;
const LEAST_GAIN = 3e-4;
/** Inputs that help do so early. From this step on, a model must lead its rival, or it is given up. */
const TRIAL_STEPS = 120;
/** Of more link means than this, most are noise, and the lasso pulls them harder. */
const FEW_LINK_MEANS = 100;
/** The lasso pulls, and the average moves, once in so many steps. */
const SHRINK_EVERY = 4;

export interface TrainedTable {
  readonly branch: TableBranch;
  readonly parameters: Parameters;
  readonly directions: Directions | undefined;
  /** The link means of `Folds.nodes`, or at least of the judged ones. */
  readonly links: Tensor | undefined;
  /** [rows, classes], for the first of `Folds.nodes`. */
  readonly heldOut: Float32Array;
  readonly bestStep: number;
  readonly checks: readonly Check[];
  /** Whether it was given up, because it lagged its rival. */
  readonly lagged: boolean;
}

export interface Check {
  readonly step: number;
  readonly loss: number;
  readonly heldOutLoss: number;
  readonly logits: Float32Array;
}

/** The best check of the first `steps`. */
export const bestWithin = (checks: readonly Check[], steps = Infinity) =>
  checks.reduce((best, check) =>
    check.step <= steps && check.heldOutLoss < best.heldOutLoss ? check : best,
  );

function batchRowsFor(rowCount: number): number {
  const small = Math.max(LEAST_BATCH_ROWS, Math.min(BATCH_ROWS, rowCount / FEWEST_BATCHES));
  return Math.max(small, Math.min(4 * BATCH_ROWS, rowCount / MOST_BATCHES));
}

/** The open scope `owner` keeps what it returns. */
export async function trainTable(
  owner: Scope,
  setup: Setup<FPromptOptions>,
  folds: Folds,
  { task, watcher }: { readonly task: Task; readonly watcher: Watcher },
  rival?: TrainedTable,
): Promise<TrainedTable> {
  const { parameters, options, settings, classCount } = setup;
  const { graph } = task;
  const rowCount = folds.nodes.length;
  const branch = owner.run(() => new TableBranch(setup));
  const { input } = branch;
  const scored = classCount === 2 ? 1 : task.favourable;
  const directions =
    freeFeatures(setup) && owner.run(() => new Directions(branch.basis, branch.output, setup, scored));
  const links = owner.keep(() => branch.linkMeans?.fit(graph, Selection.of(folds.nodes, graph.nodeCount)));

  return owning(graph.device, async (training) => {
    const batchRows = batchRowsFor(rowCount);
    const batches = training.run(() => folds.batches(batchRows, links));
    const checked = training.run(() =>
      folds.batches(CHECKED_BATCH_ROWS, links, Math.min(rowCount, CHECKED_ROWS)),
    );
    const variables = parameters.trainable();
    const keepDirections = () => directions?.impose(input.terms, branch.output);
    training.keep(keepDirections);
    const learningRate = options.tableRate * Math.min(1, batchRows / BATCH_ROWS);
    const [average, best] = training.run(() => [new Snapshot(variables), new Snapshot(variables)]);
    const adam = training.run(() => new Adam(variables, { learningRate }));
    const draws = new Draws(task.random.fork("passes").nextKey());
    const pull = SHRINK_EVERY * learningRate * options.lasso * chanceDrift(batches);
    const linkPull = pull * Math.sqrt(Math.max(1, (links?.width ?? 0) / FEW_LINK_MEANS));
    const decay = SHRINK_EVERY * learningRate * WEIGHT_DECAY;

    const learn = training.run(() =>
      replayable((positions: Tensor, links: Tensor | undefined, targets: Indices, weights: Tensor) => {
        const loss = adam.minimise(() => {
          const logits = branch.memberLogits(branch.activations({ positions, links }));
          const losses = crossEntropy(reshape(logits, [targets.length, classCount]), targets);
          return mean(multiply(losses, weights));
        });
        keepDirections();
        return loss;
      }),
    );
    // A replayed function must give a tensor, so the loss passes through.
    const restrain = training.run(() =>
      replayable((loss: Tensor) => {
        shrink(input.terms, pull, decay);
        if (input.links) shrink(input.links, linkPull, decay);
        return loss;
      }),
    );
    let steps = 0;
    const step = () => {
      if (steps % batches.length === 0) draws.shuffle(batches);
      const { positions, links, targets, weights } = batches[steps++ % batches.length];
      const loss = learn(positions, links, targets, weights);
      if (steps % SHRINK_EVERY === 0) {
        restrain(loss);
        average.follow(Math.max(AVERAGING, WARM_UP / (steps / SHRINK_EVERY + WARM_UP - 1)));
      }
      return loss;
    };

    const checks: Check[] = [];
    let [leastLoss, bestStep, gainedAt] = [Infinity, 0, 0];
    let lagged = false;
    let nextCheck = Math.min(batches.length, FEWEST_BATCHES);
    const mostSteps = Math.min(MOST_STEPS, settings.epochs * batches.length);
    const atCheck = (step: number, loss: number) => {
      if (step < nextCheck && step < mostSteps) return true;
      nextCheck = step * CHECK_GROWTH;
      return average.during(() => {
        const logits = folds.heldOut(checked, branch.scorer());
        const heldOutLoss = meanOfValues(folds.losses(logits));
        if (!Number.isFinite(heldOutLoss)) throw diverged(step);
        checks.push({ step, loss, heldOutLoss, logits });
        if (heldOutLoss < leastLoss - LEAST_GAIN) gainedAt = step;
        if (heldOutLoss < leastLoss) {
          [leastLoss, bestStep] = [heldOutLoss, step];
          best.take();
        }
        if (rival && step >= TRIAL_STEPS) lagged = leastLoss >= bestWithin(rival.checks, step).heldOutLoss;
        return !lagged && step - gainedAt < Math.max(PATIENCE * gainedAt, LEAST_PATIENCE);
      });
    };
    await runEpochs({
      ...watcher,
      owner: training,
      step,
      epochs: mostSteps,
      checkEvery: CHECK_EVERY,
      atCheck,
    });
    best.restore();
    return {
      branch,
      parameters,
      directions,
      links,
      heldOut: bestWithin(checks).logits,
      bestStep,
      checks,
      lagged,
    };
  });
}
