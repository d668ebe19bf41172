// Trains FPrompt on what the table branch leaves unexplained: their logits add.

import { pickRows } from "../arrays.ts";
import { add, crossEntropy, multiply, Selection, type Tensor, tensor } from "../autograd/index.ts";
import type { Weights } from "../nn/index.ts";
import {
  type LabelledRows,
  runEpochs,
  type Setup,
  Snapshot,
  type Task,
  type Watcher,
} from "../training/index.ts";
import { FPrompt } from "./network.ts";
import type { FPromptOptions } from "./options.ts";
import type { Folds } from "./table/folds.ts";
import { meanOf } from "./table/train.ts";

export interface TrainedGraphBranch {
  readonly weights: Weights;
  /** [rows, classes], for `Folds.nodes`. */
  readonly logits: Float32Array;
}

/** Each node's logits from `heldOut`, which follows `Folds.nodes`; 0 for a node that is not among them. */
function logitsAt(
  nodes: Int32Array,
  folds: Folds,
  heldOut: Float32Array,
  { graph, classCount }: Task,
): Float32Array {
  const all = new Float32Array(graph.nodeCount * classCount);
  for (let row = 0; row * classCount < heldOut.length; row++) {
    for (let label = 0; label < classCount; label++)
      all[folds.nodes[row] * classCount + label] = heldOut[row * classCount + label];
  }
  return pickRows(all, nodes, classCount);
}

const PATIENCE = 3;

/** Undefined if it does not lower the loss on the validation nodes, unless it is `wanted` all the same. */
export async function trainGraphBranch(
  setup: Setup<FPromptOptions>,
  { task, watcher }: { readonly task: Task; readonly watcher: Watcher },
  table: { readonly folds: Folds; readonly heldOut: Float32Array },
  wanted: boolean,
): Promise<TrainedGraphBranch | undefined> {
  const { cache: owner, parameters, settings, classCount } = setup;
  const { graph, train, validation } = task;
  // The table's logits lean to its own rows' class shares, and these nodes may have others.
  const offsetOf = ({ nodes }: LabelledRows, weights: readonly number[]) => {
    const prior = table.folds.classWeights.map((weight, label) => Math.log(weight / weights[label]));
    return add(
      tensor(logitsAt(nodes, table.folds, table.heldOut, task), [nodes.length, classCount]),
      tensor(prior),
    );
  };
  const network = owner.run(() => new FPrompt(setup));
  const step = owner.run(() =>
    network.trainer({ ...task, random: task.random.fork("training") }, offsetOf(train, task.classWeights)),
  );
  const offset = owner.run(() => offsetOf(validation, new Array(classCount).fill(1)));
  const lossesOf = (logits: () => Tensor) =>
    owner.keep(() => {
      const losses = crossEntropy(logits(), validation.targets);
      return (validation.weights ? multiply(losses, validation.weights) : losses).toArray();
    });

  const without = lossesOf(() => offset);
  const best = owner.run(() => new Snapshot(parameters.changeable()));
  let [least, bestEpoch] = [without.map(() => Infinity), 0];
  const atCheck = (epoch: number) => {
    const losses = lossesOf(() => add(network.logits(graph, validation.rows), offset));
    if (meanOf(losses) < meanOf(least)) {
      [least, bestEpoch] = [losses as Float32Array<ArrayBuffer>, epoch];
      best.take();
    }
    return epoch - bestEpoch < Math.min(PATIENCE, settings.patience) * settings.validateEvery;
  };
  await runEpochs({
    ...watcher,
    owner,
    step: () => step(task),
    epochs: settings.epochs,
    checkEvery: settings.validateEvery,
    atCheck,
  });
  if (!wanted && !isLower(least, without)) return undefined;
  best.restore();
  const logits = owner.keep(() =>
    network.logits(graph, Selection.of(table.folds.nodes, graph.nodeCount)).toArray(),
  );
  return { weights: parameters.export(), logits };
}

/** Whether the rows' losses are lower than their `others`, by more than one standard error. */
export function isLower(losses: Float32Array, others: Float32Array): boolean {
  const gains = others.map((other, row) => other - losses[row]);
  const gain = meanOf(gains);
  return gain > Math.sqrt(meanOf(gains.map((own) => (own - gain) ** 2)) / gains.length);
}
