// All that a method may learn from. Test nodes are in the graph, but their labels and groups are not here.

import { pickRows, UNKNOWN } from "../arrays.ts";
import { type Indices, indices, type Random, Selection } from "../autograd/index.ts";
import { rowsIn } from "../data/index.ts";
import type { Membership, Supervision } from "../groups/index.ts";
import type { DeviceGraph } from "./device-graph.ts";
import type { Settings } from "./settings.ts";

export interface LabelledRows {
  readonly nodes: Int32Array;
  readonly rows: Selection;
  readonly labels: Int32Array;
  /** The labels, on the device. */
  readonly targets: Indices;
  /** UNKNOWN where a node's group is not known. */
  readonly groups: Int32Array;
}

/** What one step learns from: a graph, and the labelled nodes in it. */
export interface Batch {
  readonly graph: DeviceGraph;
  readonly train: LabelledRows;
}

/** As a batch, it is the whole graph. */
export interface Task extends Batch {
  readonly validation: LabelledRows;
  /** The nodes that have no label. */
  readonly unlabelled: Int32Array;
  /** For every node. Test nodes, and groups too small to learn from, are UNKNOWN. */
  readonly knownGroups: Int32Array;
  /** The known groups, and estimates of the others outside the test split. The first call fits the estimator. */
  membership(): Membership;
  readonly classCount: number;
  readonly groupCount: number;
  /** The class that is good for the person. */
  readonly favourable: number;
  /** For each class, its share of the population over its share of the training nodes. */
  readonly classWeights: readonly number[];
  /** What the pipeline adds to each class's logit. */
  readonly priorShift: readonly number[];
  /** The score from which the decision is the positive class. */
  readonly threshold: number;
  /** For the draws of training. */
  readonly random: Random;
}

function classShares(labels: Int32Array, classCount: number): number[] {
  // Half a row each keeps the share of a class above 0.
  const counts = new Array<number>(classCount).fill(0.5);
  for (const label of labels) counts[label]++;
  return counts.map((count) => count / (labels.length + classCount / 2));
}

export function createTask(
  graph: DeviceGraph,
  supervision: Supervision,
  settings: Settings,
  random: Random,
  membership: () => Membership,
): Task {
  const { classCount, groupCount, favourable } = supervision;
  const split = graph.order.arrange(supervision.split);
  const labels = graph.order.arrange(supervision.labels);
  const knownGroups = graph.order.arrange(supervision.knownGroups);
  const [train, validation] = (["train", "val"] as const).map((part): LabelledRows => {
    const nodes = rowsIn(split, part).filter((node) => labels[node] !== UNKNOWN);
    const own = pickRows(labels, nodes);
    const rows = Selection.of(nodes, graph.nodeCount);
    return { nodes, rows, labels: own, targets: indices(own), groups: pickRows(knownGroups, nodes) };
  });

  const trainingShares = classShares(train.labels, classCount);
  const classWeights = classShares(validation.labels, classCount).map(
    (share, label) => share / trainingShares[label],
  );
  const priorShift = classWeights.map((weight) => (settings.priorCorrection ? Math.log(weight) : 0));
  const { threshold } = settings;
  return {
    graph,
    train,
    validation,
    unlabelled: rowsIn(split, "unlabelled"),
    knownGroups,
    membership,
    classCount,
    groupCount,
    favourable,
    classWeights,
    priorShift,
    threshold,
    random,
  };
}
