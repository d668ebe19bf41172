// Narrows the gaps by fine-tuning the members' last weights, and keeps a point of the frontier every few steps.
//
// The loss is the cross-entropy to the unmitigated probabilities, which cannot overfit labels, plus Σ λ × soft rate.
// A member learns from the rows that it trained on, and the multipliers λ move by the decisions on the held-out ones.
// The logits are linear in these weights, so a blend of two points' weights gives the same blend of their logits.

import {
  Adam,
  add,
  concatenate,
  divide,
  greater,
  matmul,
  mean,
  multiply,
  Random,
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
  Variable,
  withoutGradient,
  zeros,
} from "../../autograd/index.ts";
import { Parameters, zero } from "../../nn/index.ts";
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
import { InputLayer, MEMBERS, type TableRows } from "./branch.ts";
import type { Folds } from "./folds.ts";
import { chanceDrift, shrink } from "./lasso.ts";
import type { TrainedTable } from "./train.ts";

const BATCH_ROWS = 512;
const STEPS_PER_STOP = 24;
const MOST_STEPS = 2000;
const AVERAGING = 0.08;
const LEARNING_RATE = 0.006;
/** Divided by the number of rows: few rows say little about which columns go with a group. */
const RIDGE = 5;
const LASSO = 0.8;
/** A soft decision is softmax(SHARPNESS × logits): near the real one, yet with a gradient. */
const SHARPNESS = 1.25;

export interface Judged {
  readonly folds: Folds;
  readonly panel: Panel;
  /** [rows, classes]: what the prior correction and the graph branch add to the members' logits. */
  readonly offsets: Tensor;
}

type Change = readonly Float32Array[];

/** [rows, averages]: the weights that give each comparison's soft rates. A row counts by its chance of the outcome. */
function softAverages({ comparisons, rows }: Panel, probabilities: Float32Array): Tensor {
  const { classCount, labels, people } = rows;
  const columns = comparisons.flatMap(({ counts, partition, groups }) => {
    const importance = new Float32Array(labels.length);
    for (let outcome = 0; outcome < classCount; outcome++) {
      if (!counts(outcome)) continue;
      for (let row = 0; row < labels.length; row++) {
        importance[row] += (people.weights?.[row] ?? 1) * probabilities[row * classCount + outcome];
      }
    }
    const averages = partition(importance);
    return groups.map((group) =>
      tensor(averages[group] ?? new Float32Array(labels.length), [labels.length, 1]),
    );
  });
  return concatenate([...columns, zeros([labels.length, 1])], -1);
}

/** [averages, classes], in the order of `softAverages`. */
function pullsOf({ comparisons, rows: { classCount } }: Panel, multipliers: readonly number[][]): Tensor {
  let first = 0;
  const pulls = comparisons.flatMap(({ targets, groups }) => {
    const own = multipliers.slice(first, first + targets.length);
    first += targets.length;
    return groups.map((_, group) =>
      Array.from({ length: classCount }, (_, label) => own[targets.indexOf(label)]?.[group] ?? 0),
    );
  });
  return tensor([...pulls.flat(), ...new Array(classCount).fill(0)], [pulls.length + 1, classCount]);
}

/** Returns the frontier, and a function that turns the branch into one of its points and scores the panel's rows. */
export async function mitigate(
  owner: Scope,
  table: TrainedTable,
  judged: Judged,
  limits: Limits,
  watcher: Watcher,
) {
  const { branch, directions } = table;
  const { folds, panel, offsets } = judged;
  const { classCount, favourable, labels, people } = panel.rows;
  const count = labels.length;
  const perMember = (x: Tensor) => reshape(x, [x.rows, 1, classCount]);
  const byMember = (x: Tensor) => reshape(x, [x.rows, MEMBERS, classCount]);

  const { change, layer, batches, logitsOf, pulls, shift } = owner.run(() => {
    const parameters = Parameters.fresh(new Random(0));
    const layer = new InputLayer(parameters, branch.basis, table.links?.width ?? 0, MEMBERS * classCount);
    const output = parameters.weight("output", branch.output.shape, zero);
    const frozen = folds.batches(BATCH_ROWS, table.links, count).map((batch) =>
      scope(() => {
        const activations = branch.activations(batch);
        const units = slice(activations, 1, 0, output.rows);
        const offset = perMember(slice(offsets, 0, batch.first, batch.first + units.rows));
        const members = add(byMember(branch.memberLogits(batch, activations)), offset);
        return { ...batch, units, members, ensemble: mean(members, 1) };
      }),
    );
    const joined = new Float32Array(count * classCount);
    for (const { first, ensemble } of frozen) joined.set(ensemble.toArray(), first * classCount);
    const averages = softAverages(panel, probabilitiesOf(joined, classCount));
    const importance = tensor(people.weights ?? new Float32Array(count).fill(1), [count, 1]);
    const batches = frozen.map((batch) => {
      const own = (x: Tensor) => slice(x, 0, batch.first, batch.first + batch.units.rows);
      const trains = reshape(greater(batch.weights, zeros([])), [batch.units.rows, MEMBERS, 1]);
      return {
        ...batch,
        trains,
        teacher: softmax(batch.ensemble),
        averages: own(averages),
        importance: reshape(own(importance), [batch.units.rows, 1, 1]),
      };
    });
    const logitsOf = (batch: TableRows & { readonly units: Tensor }, base: Tensor) =>
      add(base, byMember(add(layer.forward(batch), matmul(batch.units, branch.ownPart(output)))));
    const pulls = new Variable(zeros([averages.width, classCount]));
    return {
      change: parameters.trainable(),
      layer,
      batches,
      logitsOf,
      pulls,
      shift: new Variable(zeros([classCount])),
    };
  });

  const stopNow = (): Stop<Change> => ({
    weights: change.map((variable) => variable.toArray()),
    logits: folds.heldOut(batches, (batch) => logitsOf(batch, batch.members)),
  });
  const frontier = new Frontier(panel, limits, stopNow(), (from, to, share) =>
    from.map((values, which) => between(values, to[which], share)),
  );
  const steer = () => {
    const goesOn = frontier.steer();
    owner.keep(() => {
      pulls.assign(multiply(pullsOf(panel, frontier.multipliers), count));
      shift.assign(tensor(new Array(classCount).fill(0).with(favourable, -frontier.latest.cut)));
    });
    return goesOn;
  };

  const average = owner.run(() => new Snapshot(change));
  const adam = owner.run(() => new Adam(change, { learningRate: LEARNING_RATE, weightDecay: RIDGE / count }));
  const { terms, links, bias } = branch.input;
  const linear = owner.keep(() => slice(terms, 1, branch.output.rows, terms.width));
  const shrinkage = LEARNING_RATE * LASSO * chanceDrift(batches);
  const isFavourable = owner.keep(() => tensor(new Array(classCount).fill(0).with(favourable, 1)));
  // Approving everyone would close every gap. The cut moves against that, which takes out the pull's mean near it.
  const atOneShare = (pull: Tensor, decisions: Tensor, importance: Tensor) => {
    const nearness = multiply(subtract(decisions, multiply(decisions, decisions)), isFavourable);
    const common = divide(sum(multiply(nearness, pull)), add(sum(multiply(nearness, importance)), 1e-6));
    return subtract(pull, multiply(multiply(importance, isFavourable), common));
  };
  const learn = owner.run(() =>
    replayable((positions: Tensor, links: Tensor | undefined, ...frozen: Tensor[]) => {
      const [units, ensemble, teacher, averages, importance, trains] = frozen;
      const pull = perMember(matmul(averages, pulls));
      const loss = adam.minimise(() => {
        const logits = logitsOf({ positions, links, units }, ensemble);
        const decisions = softmax(multiply(add(logits, shift), SHARPNESS));
        // The gradient of the cross-entropy in the logits, as a constant factor.
        const drift = withoutGradient(() => multiply(subtract(softmax(logits), teacher), importance));
        const terms = add(
          multiply(logits, drift),
          multiply(
            decisions,
            withoutGradient(() => atOneShare(pull, decisions, importance)),
          ),
        );
        return multiply(sum(multiply(terms, trains)), 1 / logits.rows);
      });
      for (const inputs of [layer.terms, layer.links]) if (inputs) shrink(inputs, shrinkage);
      if (directions) layer.terms.assign(subtract(directions.nearest(add(linear, layer.terms)), linear));
      average.follow(AVERAGING);
      return loss;
    }),
  );
  let steps = 0;
  const step = () => {
    const { positions, links, units, ensemble, teacher, averages, importance, trains } =
      batches[steps++ % batches.length];
    return learn(positions, links, units, ensemble, teacher, averages, importance, trains);
  };
  const atCheck = () => {
    frontier.add(average.during(stopNow));
    return steer();
  };
  if (steer())
    await runEpochs({ ...watcher, owner, step, epochs: MOST_STEPS, checkEvery: STEPS_PER_STOP, atCheck });

  const tuned = [terms, ...(links ? [links] : []), bias, branch.output];
  const unmitigated = owner.run(() => new Snapshot(tuned));
  const moveTo = (point: Point<Change>) =>
    owner.keep(() => {
      unmitigated.restore();
      change.forEach((variable, which) => {
        variable.assign(tensor(point.weights[which], variable.shape));
        // Of the input layer, only the linear paths change, and they come last.
        const hidden = zeros(variable.shape.with(-1, tuned[which].width - variable.width));
        tuned[which].assign(add(tuned[which], concatenate([hidden, variable], -1)));
      });
      // Rounding may have put a weight a hair across zero.
      if (directions) terms.assign(directions.nearest(terms));
      const ensemble = new Float32Array(count * classCount);
      for (const batch of batches) {
        ensemble.set(
          scope(() => mean(logitsOf(batch, batch.members), 1).toArray()),
          batch.first * classCount,
        );
      }
      return { heldOut: stopNow().logits, ensemble };
    });
  return { frontier, moveTo };
}
