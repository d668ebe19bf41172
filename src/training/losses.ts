// Losses that several methods share.
import {
  abs,
  add,
  crossEntropy,
  matmul,
  mean,
  multiply,
  softmax,
  sum,
  type Tensor,
  tensor,
} from "../autograd/index.ts";
import { UNKNOWN } from "../data/index.ts";
import type { Task } from "./task.ts";

/** The mean cross-entropy of the training nodes' logits. */
export function taskLoss(logits: Tensor, { train }: Task): Tensor {
  return mean(crossEntropy(logits, train.targets));
}

/** A soft decision is softmax(SHARPNESS × logits): near the real one, yet with a gradient. */
const SHARPNESS = 3;

/** Added to the logits, this makes the larger one the decision that prediction would take. */
function decisionShift({ priorShift, threshold, classCount }: Task): number[] {
  return classCount === 2
    ? [priorShift[0], priorShift[1] - Math.log(threshold / (1 - threshold))]
    : [...priorShift];
}

/**
 * Weights that average over training nodes: a column per group for all its nodes, then one per group for
 * those with the favourable label. Classes are weighted back to their shares of the population.
 */
function groupAverages({ train, groupCount, favourable, classWeights }: Task) {
  const width = 2 * groupCount;
  const weights = new Float32Array(train.nodes.length * width);
  const totals = new Float64Array(width);
  train.labels.forEach((label, row) => {
    const group = train.groups[row];
    if (group === UNKNOWN) return;
    for (const column of label === favourable ? [group, groupCount + group] : [group]) {
      weights[row * width + column] = classWeights[label];
      totals[column] += classWeights[label];
    }
  });
  return { weights: weights.map((weight, cell) => weight && weight / totals[cell % width]), totals };
}

/** The parity gap plus the opportunity gap of the training nodes' soft decisions, each a mean over pairs of groups. */
export function gapPenalty(task: Task): (logits: Tensor) => Tensor {
  const { groupCount, classCount, favourable } = task;
  const { weights, totals } = groupAverages(task);
  const differences: number[][] = [];
  const importance: number[][] = [];
  const compare = (firstColumn: number, classWeight: (label: number) => number) => {
    const columns = Array.from({ length: groupCount }, (_, group) => firstColumn + group);
    const present = columns.filter((column) => totals[column] > 0);
    const pairs = present.flatMap((one, i) => present.slice(i + 1).map((other) => [one, other]));
    for (const [one, other] of pairs) {
      differences.push(Array.from(totals, (_, column) => +(column === one) - +(column === other)));
      importance.push(Array.from({ length: classCount }, (_, label) => classWeight(label) / pairs.length));
    }
  };
  // A difference in one class is matched in the others, so the sum over classes counts it twice.
  compare(0, () => 0.5);
  compare(groupCount, (label) => +(label === favourable));

  const shift = tensor(decisionShift(task));
  const averages = tensor(weights, [task.train.nodes.length, 2 * groupCount]);
  const betweenGroups = tensor(differences.flat(), [differences.length, 2 * groupCount]);
  const gapWeights = tensor(importance.flat(), [importance.length, classCount]);
  return (logits) => {
    const decisions = softmax(multiply(add(logits, shift), SHARPNESS));
    const rates = matmul(averages, decisions, { transposeA: true });
    return sum(multiply(abs(matmul(betweenGroups, rates)), gapWeights));
  };
}
