// A differentiable stand-in for the parity and opportunity gaps.
import {
  abs,
  add,
  matmul,
  multiply,
  Selection,
  softmax,
  sum,
  type Tensor,
  tensor,
} from "../autograd/index.ts";
import { pairsOf } from "../metrics/index.ts";
import type { Task } from "./task.ts";

/** A soft decision is softmax(SHARPNESS × logits): near the real one, yet with a gradient. */
const SHARPNESS = 3;

/** Per training node. More unlabelled nodes than this would slow the step and add little. */
const MOST_UNLABELLED = 2;

/** One gap: between the groups' weighted means of the soft decisions for some classes. */
interface Gap {
  rowWeight(row: number): number;
  classWeight(label: number): number;
}

export interface GapPenalty {
  /** The nodes whose logits it needs. The training nodes come first, in their order. */
  readonly rows: Selection;
  of(logits: Tensor): Tensor;
}

/** Added to the logits, this makes the larger one the decision that prediction would take. */
export function decisionShift({ priorShift, threshold, classCount }: Task): number[] {
  return classCount === 2
    ? [priorShift[0], priorShift[1] - Math.log(threshold / (1 - threshold))]
    : [...priorShift];
}

/** Parity needs no labels, and a model cannot narrow its gap on these nodes by memorising the training ones. */
function unlabelledSample({ unlabelled, membership, train }: Task): Int32Array {
  const groups = membership();
  const usable = unlabelled.filter((node) => groups.confidence(node) > 0);
  // On a handful of nodes the gap would be mostly noise.
  if (usable.length < train.nodes.length / 4) return new Int32Array();
  const stride = Math.ceil(usable.length / (MOST_UNLABELLED * train.nodes.length));
  return usable.filter((_, i) => i % stride === 0);
}

function gapsOf({ train: { labels }, classWeights, favourable }: Task): Gap[] {
  // A difference in one class is matched in the others, so a sum over classes counts it twice.
  const everyClass = () => 0.5;
  const isTraining = (row: number) => row < labels.length;
  return [
    { rowWeight: (row) => (isTraining(row) ? classWeights[labels[row]] : 0), classWeight: everyClass },
    { rowWeight: (row) => +!isTraining(row), classWeight: everyClass },
    { rowWeight: (row) => +(labels[row] === favourable), classWeight: (label) => +(label === favourable) },
  ];
}

/** [rows, columns], with zeros for a missing column. */
function sideBySide(columns: readonly (Float32Array | undefined)[], rows: number): Tensor {
  const values = new Float32Array(rows * columns.length);
  columns.forEach((weights, column) => {
    weights?.forEach((weight, row) => {
      values[row * columns.length + column] = weight;
    });
  });
  return tensor(values, [rows, columns.length]);
}

/**
 * The sum of three gaps in soft decisions, each a mean over pairs of groups: parity on the training nodes,
 * weighted back to the population's class shares; parity on unlabelled nodes; and opportunity.
 */
export function gapPenalty(task: Task): GapPenalty {
  const { groupCount, classCount, train, graph } = task;
  const nodes = Int32Array.from([...train.nodes, ...unlabelledSample(task)]);
  const gaps = gapsOf(task);
  const columns = gaps.flatMap(({ rowWeight }) => task.membership().averages(nodes, rowWeight));
  const comparisons = gaps.flatMap(({ classWeight }, gap) => {
    const own = Array.from({ length: groupCount }, (_, group) => gap * groupCount + group);
    const present = own.filter((column) => columns[column]);
    const pairs = pairsOf(present);
    return pairs.map(([one, other]) => ({
      difference: columns.map((_, column) => +(column === one) - +(column === other)),
      importance: Array.from({ length: classCount }, (_, label) => classWeight(label) / pairs.length),
    }));
  });

  const shift = tensor(decisionShift(task));
  const averages = sideBySide(columns, nodes.length);
  const differences = tensor(
    comparisons.flatMap((pair) => pair.difference),
    [comparisons.length, columns.length],
  );
  const importance = tensor(
    comparisons.flatMap((pair) => pair.importance),
    [comparisons.length, classCount],
  );
  return {
    rows: nodes.length > train.nodes.length ? Selection.of(nodes, graph.nodeCount) : train.rows,
    of(logits) {
      const decisions = softmax(multiply(add(logits, shift), SHARPNESS));
      const rates = matmul(averages, decisions, { transposeA: true });
      return sum(multiply(abs(matmul(differences, rates)), importance));
    },
  };
}
