// All that a method may learn from. Test nodes are in the graph, but their labels and groups are not here.

import { joinedRows, pickRows, sum, UNKNOWN } from "../arrays.ts";
import { type Indices, indices, type Random, Selection, type Tensor, tensor } from "../autograd/index.ts";
import { rowsIn } from "../data/index.ts";
import type { Membership, Supervision } from "../groups/index.ts";
import { type OperatingPoint, operatingPoint } from "../policy/index.ts";
import type { DeviceGraph } from "./device-graph.ts";
import type { NodeOrder } from "./node-order.ts";
import type { Settings } from "./settings.ts";

/** The labelled nodes of the training or the validation split, with their labels and groups in the same order. */
export interface LabelledRows {
  readonly nodes: Int32Array;
  readonly rows: Selection;
  readonly labels: Int32Array;
  /** The labels, on the device. */
  readonly targets: Indices;
  /** UNKNOWN where a node's group is not known. */
  readonly groups: Int32Array;
  /** A column with a mean of 1, where rows stand for different numbers of people. */
  readonly weights?: Tensor;
  /** [rows, classes]: the logits of another model, to which this one adds. */
  readonly offsets?: Tensor;
}

/** What one step learns from: a graph, and the labelled nodes in it. */
export interface Batch {
  readonly graph: DeviceGraph;
  readonly train: LabelledRows;
}

/** All that a method may learn from: no test node's label or group is here. As a batch, it is the whole graph. */
export interface Task extends Batch {
  /** Where steps take samples: one of them, to fit statistics on. */
  readonly sample?: Batch;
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
  /** Each class's share of the population. */
  readonly classShares: readonly number[];
  readonly point: OperatingPoint;
  /** The stated score from which the decision is the positive class, or else 0.5. */
  readonly threshold: number;
  /** The labels and groups of every node, in the graph's order, less those of the test nodes. */
  readonly supervision: Supervision;
  /** Deals the training and validation nodes into folds, by what their rows hold. Other nodes are UNKNOWN. */
  folds(count: number): Int32Array;
  /** For the draws of training. */
  readonly random: Random;
}

/** By weight. Half a row each keeps the share of a class above 0. */
export function classSharesOf(nodes: Int32Array, { labels, weights, classCount }: Supervision): number[] {
  const totals = new Array<number>(classCount).fill(0);
  for (let at = 0; at < nodes.length; at++) totals[labels[nodes[at]]] += weights ? weights[nodes[at]] : 1;
  const perRow = sum(totals) / nodes.length || 1;
  return totals.map((total) => (total / perRow + 0.5) / (nodes.length + classCount / 2));
}

/** The nodes' weights, with a mean of 1. */
export function weightsAt(nodes: Int32Array, { weights }: Supervision): Float32Array | undefined {
  if (!weights) return undefined;
  const own = pickRows(weights, nodes);
  const average = own.reduce((total, weight) => total + weight, 0) / own.length || 1;
  return own.map((weight) => weight / average);
}

function arranged(given: Supervision, order: NodeOrder): Supervision {
  const { split, labels, knownGroups, attributes, memberships, weights, incumbent, hidden } = given;
  return {
    ...given,
    split: order.arrange(split),
    labels: order.arrange(labels),
    knownGroups: order.arrange(knownGroups),
    attributes: attributes.map((attribute) => ({ ...attribute, codes: order.arrange(attribute.codes) })),
    memberships: memberships && order.arrange(memberships, given.groupCount),
    weights: weights && order.arrange(weights),
    incumbent: incumbent && order.arrange(incumbent),
    hidden: pickRows(order.positions, hidden),
  };
}

/** Past this many standard errors, training and validation were not drawn alike. */
const UNLIKE = 3;

/** Validation stands for the population. Where training was drawn alike, the two together tell its shares better. */
function populationShares(train: Int32Array, validation: Int32Array, supervision: Supervision): number[] {
  const own = classSharesOf(validation, supervision);
  const both = classSharesOf(joinedRows(train, validation), supervision);
  const variance = 1 / validation.length - 1 / (train.length + validation.length);
  const isAlike = both.every(
    (share, label) => Math.abs(share - own[label]) <= UNLIKE * Math.sqrt(share * (1 - share) * variance),
  );
  return isAlike ? both : own;
}

export function createTask(
  graph: DeviceGraph,
  given: Supervision,
  settings: Settings,
  parts: Pick<Task, "random" | "membership" | "folds">,
): Task {
  const supervision = arranged(given, graph.order);
  const { classCount, groupCount, favourable, split, labels, knownGroups } = supervision;
  const [train, validation] = (["train", "val"] as const).map((part): LabelledRows => {
    const nodes = rowsIn(split, part).filter((node) => labels[node] !== UNKNOWN);
    const [own, weights] = [pickRows(labels, nodes), weightsAt(nodes, supervision)];
    return {
      nodes,
      rows: Selection.of(nodes, graph.nodeCount),
      labels: own,
      targets: indices(own),
      groups: pickRows(knownGroups, nodes),
      weights: weights && tensor(weights, [nodes.length, 1]),
    };
  });

  const classShares = populationShares(train.nodes, validation.nodes, supervision);
  const classWeights = classSharesOf(train.nodes, supervision).map(
    (share, label) => classShares[label] / share,
  );
  const point = operatingPoint(settings, favourable, classShares[favourable]);
  return {
    ...parts,
    graph,
    train,
    validation,
    unlabelled: rowsIn(split, "unlabelled"),
    knownGroups,
    supervision,
    classCount,
    groupCount,
    favourable,
    classShares,
    classWeights,
    priorShift: classWeights.map((weight) => (settings.priorCorrection ? Math.log(weight) : 0)),
    point,
    threshold: "threshold" in point ? point.threshold : 0.5,
  };
}
