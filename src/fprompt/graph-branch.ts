// Trains FPrompt on what the table branch leaves unexplained: their logits add.

import { mean, pickRows, rowsWhere, UNKNOWN } from "../arrays.ts";
import { add, crossEntropy, multiply, Selection, tensor } from "../autograd/index.ts";
import type { Weights } from "../nn/index.ts";
import {
  Checks,
  type LabelledRows,
  runEpochs,
  type Setup,
  Snapshot,
  someOf,
  stepperOf,
  type Task,
  type Watcher,
} from "../training/index.ts";
import { FPrompt } from "./network.ts";
import type { FPromptOptions } from "./options.ts";
import type { Folds } from "./table/folds.ts";

export interface TrainedGraphBranch {
  readonly weights: Weights;
  /** [rows, classes], for `Folds.nodes`. */
  readonly logits: Float32Array;
}

interface TableScores {
  readonly folds: Folds;
  /** [rows, classes], for `Folds.nodes`. */
  readonly heldOut: Float32Array;
}

const PATIENCE = 3;

/** The nodes that the table branch has scored, with those scores as offsets. `places` holds each node's row in the folds. */
function withOffsets(
  all: LabelledRows,
  classWeights: readonly number[],
  { folds, heldOut }: TableScores,
  places: Int32Array,
): LabelledRows {
  const scored = rowsWhere(all.nodes.length, (row) => places[all.nodes[row]] !== UNKNOWN);
  const nodes = pickRows(all.nodes, scored);
  const own = nodes.length < all.nodes.length ? someOf(all, scored, Selection.of(nodes, places.length)) : all;
  const logits = pickRows(heldOut, pickRows(places, nodes), classWeights.length);
  // The table's logits lean to its own rows' class shares, and these nodes may have others.
  const prior = folds.classWeights.map((weight, label) => Math.log(weight / classWeights[label]));
  return { ...own, offsets: add(tensor(logits, [nodes.length, prior.length]), tensor(prior)) };
}

/** Each node's loss, when the graph branch adds these logits; without them, that of the table branch alone. */
function lossesOf(
  { nodes, targets, weights, offsets }: LabelledRows,
  classCount: number,
  logits?: Float32Array,
) {
  const own = tensor(logits ?? new Float32Array(nodes.length * classCount), [nodes.length, classCount]);
  const losses = crossEntropy(offsets ? add(own, offsets) : own, targets);
  return (weights ? multiply(losses, weights) : losses).toArray();
}

/** Undefined if it does not lower the loss on the validation nodes, unless it is `wanted` all the same. */
export async function trainGraphBranch(
  setup: Setup<FPromptOptions>,
  { task: given, watcher }: { readonly task: Task; readonly watcher: Watcher },
  table: TableScores,
  wanted: boolean,
): Promise<TrainedGraphBranch | undefined> {
  const { cache: owner, parameters, settings, classCount } = setup;
  const { graph } = given;
  // What pre-training left in the pool is of no use to these steps.
  if (graph.isLarge) graph.device.trim();
  const scored = owner.run(() => Selection.of(table.folds.nodes, graph.nodeCount));
  const places = scored.places.toArray();
  const task = owner.run(() => ({
    ...given,
    train: withOffsets(given.train, given.classWeights, table, places),
    validation: withOffsets(given.validation, new Array(classCount).fill(1), table, places),
    random: given.random.fork("training"),
  }));
  const network = owner.run(() => new FPrompt(setup));
  const step = owner.run(() => stepperOf(network, task, settings));
  const checks = owner.run(() => new Checks(network, task, settings));

  const best = owner.run(() => new Snapshot(parameters.changeable()));
  const without = owner.keep(() => lossesOf(checks.validation, classCount));
  let [least, bestEpoch]: [Float32Array, number] = [without.map(() => Infinity), 0];
  const atCheck = (epoch: number) => {
    const losses = owner.keep(() => lossesOf(checks.validation, classCount, checks.logits(network)));
    if (mean(losses) < mean(least)) {
      [least, bestEpoch] = [losses, epoch];
      best.take();
    }
    return epoch - bestEpoch < Math.min(PATIENCE, settings.patience) * settings.validateEvery;
  };
  await runEpochs({
    ...watcher,
    owner,
    step,
    epochs: settings.epochs,
    checkEvery: settings.validateEvery,
    atCheck,
  });
  if (!wanted && !isLower(least, without)) return undefined;
  best.restore();
  checks.dispose();
  if (graph.isLarge) graph.device.trim();
  return { weights: parameters.export(), logits: owner.keep(() => network.logits(graph, scored).toArray()) };
}

/** Whether the rows' losses are lower than their `others`, by more than one standard error. */
export function isLower(losses: Float32Array, others: Float32Array): boolean {
  const gains = others.map((other, row) => other - losses[row]);
  const gain = mean(gains);
  return gain > Math.sqrt(mean(gains.map((own) => (own - gain) ** 2)) / gains.length);
}
