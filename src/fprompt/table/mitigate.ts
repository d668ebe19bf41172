// Narrows the gaps by adjusting the table branch, and keeps a point of the frontier every few steps.
//
// The loss is the cross-entropy to the unmitigated probabilities, which cannot overfit labels, plus the soft gaps.
// A member learns from the rows that it trained on, and the multipliers move by the decisions on the held-out ones.

import {
  Adam,
  add,
  greater,
  mean,
  multiply,
  replayable,
  reshape,
  type Scope,
  scope,
  slice,
  softmax,
  subtract,
  sum,
  type Tensor,
  tensor,
  withoutGradient,
  zeros,
} from "../../autograd/index.ts";
import {
  between,
  Frontier,
  type Limits,
  type Panel,
  type Point,
  probabilitiesOf,
  type Stop,
} from "../../policy/index.ts";
import { runEpochs, Snapshot, type Watcher } from "../../training/index.ts";
import { Adjustment, type Change } from "./adjustment.ts";
import { MEMBERS } from "./branch.ts";
import type { Folds } from "./folds.ts";
import { chanceDrift } from "./lasso.ts";
import { SoftGaps } from "./soft-gaps.ts";
import type { TrainedTable } from "./train.ts";

const BATCH_ROWS = 512;
const STEPS_PER_STOP = 24;
const MOST_STEPS = 2000;
const AVERAGING = 0.08;
const LEARNING_RATE = 0.006;
/** Divided by the number of rows: few rows say little about which columns go with a group. */
const RIDGE = 5;
const LASSO = 0.8;

export interface Judged {
  readonly folds: Folds;
  readonly panel: Panel;
  /** [rows, classes]: what the prior correction and the graph branch add to the members' logits. */
  readonly offsets: Tensor;
}

/** The panel's rows in batches, with all that the unmitigated model says of them. */
function frozenBatches({ branch, links }: TrainedTable, { folds, panel, offsets }: Judged) {
  const { classCount, labels, people } = panel.rows;
  const weights = tensor(people.weights ?? new Float32Array(labels.length).fill(1), [labels.length, 1, 1]);
  const table = branch.input.table();
  return folds.batches(BATCH_ROWS, links, labels.length).map((batch) =>
    scope(() => {
      const { rows } = batch.positions;
      const own = (all: Tensor) => slice(all, 0, batch.first, batch.first + rows);
      const activations = branch.activations(batch, table);
      const logits = reshape(branch.memberLogits(activations), [rows, MEMBERS, classCount]);
      const members = add(logits, reshape(own(offsets), [rows, 1, classCount]));
      const ensemble = mean(members, 1);
      return {
        ...batch,
        units: slice(activations, 1, 0, branch.output.rows),
        members,
        ensemble,
        teacher: softmax(ensemble),
        trains: reshape(greater(batch.weights, zeros([])), [rows, MEMBERS, 1]),
        importance: own(weights),
      };
    }),
  );
}

type FrozenBatch = ReturnType<typeof frozenBatches>[number];

/** [rows, classes], from each batch's own. */
function joined({ rows }: Panel, batches: readonly FrozenBatch[], logitsOf: (batch: FrozenBatch) => Tensor) {
  const logits = new Float32Array(rows.labels.length * rows.classCount);
  for (const batch of batches)
    logits.set(
      scope(() => logitsOf(batch).toArray()),
      batch.first * rows.classCount,
    );
  return logits;
}

/** Returns a function that takes one step, and then moves the average. */
function trainer(adjustment: Adjustment, average: Snapshot, gaps: SoftGaps, batches: readonly FrozenBatch[]) {
  const adam = new Adam(adjustment.variables, {
    learningRate: LEARNING_RATE,
    weightDecay: RIDGE / gaps.averages.rows,
  });
  const averagesOf = batches.map(({ first, units }) => slice(gaps.averages, 0, first, first + units.rows));
  const learn = replayable((positions: Tensor, links: Tensor | undefined, ...frozen: Tensor[]) => {
    const [units, ensemble, teacher, trains, importance, averages] = frozen;
    const loss = adam.minimise(() => {
      const logits = add(ensemble, adjustment.scorer()({ positions, links }, units));
      // The gradient of the cross-entropy in the logits, as a constant factor.
      const drift = withoutGradient(() => multiply(subtract(softmax(logits), teacher), importance));
      const terms = add(multiply(logits, drift), gaps.termsOf(logits, averages, importance));
      return multiply(sum(multiply(terms, trains)), 1 / logits.rows);
    });
    adjustment.restrain(LEARNING_RATE * LASSO * chanceDrift(batches));
    average.follow(AVERAGING);
    return loss;
  });
  let steps = 0;
  return () => {
    const turn = steps++ % batches.length;
    const { positions, links, units, ensemble, teacher, trains, importance } = batches[turn];
    return learn(positions, links, units, ensemble, teacher, trains, importance, averagesOf[turn]);
  };
}

/** Returns the frontier, its panel, and a function that turns the branch into one of its points and scores the panel's rows. */
export async function mitigate(
  owner: Scope,
  table: TrainedTable,
  judged: Judged,
  limits: Limits,
  watcher: Watcher,
) {
  const { folds } = judged;
  const batches = owner.run(() => frozenBatches(table, judged));
  const unmitigated = owner.run(() => joined(judged.panel, batches, ({ ensemble }) => ensemble));
  // Each member scores a tie differently, so held-out scores would part rows that the saved model cannot.
  const panel = judged.panel.withinReachOf(unmitigated);
  const adjustment = owner.run(() => new Adjustment(table));
  const average = owner.run(() => new Snapshot(adjustment.variables));
  const gaps = owner.run(() => new SoftGaps(panel, probabilitiesOf(unmitigated, panel.rows.classCount)));
  const step = owner.run(() => trainer(adjustment, average, gaps, batches));

  const adjusted = () => {
    const addedTo = adjustment.scorer();
    return (batch: FrozenBatch) => add(batch.members, addedTo(batch, batch.units));
  };
  const stopNow = (): Stop<Change> => ({
    weights: adjustment.read(),
    logits: owner.keep(() => folds.heldOut(batches, adjusted())),
  });
  const frontier = new Frontier(panel, limits, stopNow(), (from, to, share) =>
    from.map((values, which) => between(values, to[which], share)),
  );
  const steer = () => {
    const goesOn = frontier.steer();
    owner.keep(() => gaps.steer(frontier.multipliers, frontier.latest.cut));
    return goesOn;
  };
  const atCheck = () => {
    frontier.add(average.during(stopNow));
    return steer();
  };
  if (steer())
    await runEpochs({ ...watcher, owner, step, epochs: MOST_STEPS, checkEvery: STEPS_PER_STOP, atCheck });

  const moveTo = ({ weights }: Point<Change>) =>
    owner.keep(() => {
      adjustment.apply(weights);
      const logitsOf = adjusted();
      const ensemble = joined(panel, batches, (batch) => mean(logitsOf(batch), 1));
      return { heldOut: folds.heldOut(batches, logitsOf), ensemble };
    });
  return { frontier, panel, moveTo };
}
