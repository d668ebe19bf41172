// Decides what one run's methods may see. The test labels and groups stop here.

import { rowsWhere, sum, tally, UNKNOWN } from "../arrays.ts";
import {
  type Attribute,
  contentOrder,
  drawSplit,
  earlierRows,
  expectedSizes,
  type Feature,
  type Graph,
  type Labels,
  SPLIT_NAMES,
  type Split,
} from "../data/index.ts";
import { Draws } from "../draws.ts";
import { InputError, option } from "../errors.ts";
import { MIN_GROUP_SIZE } from "../metrics/index.ts";
import { counted } from "../wording.ts";
import { LEAST_KNOWN } from "./estimator.ts";

const TEST = SPLIT_NAMES.indexOf("test");

/** In the table's order, and without the test rows' labels and groups. */
export interface Supervision {
  readonly split: Split;
  readonly labels: Int32Array;
  readonly knownGroups: Int32Array;
  /** Each sensitive column by itself, with all its values, however rare. */
  readonly attributes: readonly Attribute[];
  /** [rows, groupCount], where groups were given as probabilities. Test rows have only zeros. */
  readonly memberships?: Float32Array;
  /** Test rows weigh 0. */
  readonly weights?: Float32Array;
  /** An existing model's scores. Those of test rows are NaN. */
  readonly incumbent?: Float32Array;
  /** The rows outside the test split whose group is not given. */
  readonly hidden: Int32Array;
  readonly classCount: number;
  readonly groupCount: number;
  readonly favourable: number;
}

export interface Disclosure {
  readonly supervision: Supervision;
  /** The groups that are large enough to learn from. `supervision` numbers them in this order. */
  readonly groupNames: readonly string[];
  /** The graph to encode and to score: it has no labels, and no groups that were to be hidden. */
  readonly visible: Graph;
  /** What training and pre-training may read: `visible` and `supervision`, less the rows that came later. */
  readonly training: { readonly graph: Graph; readonly supervision: Supervision };
  readonly notes: readonly string[];
}

function masked(codes: Int32Array, isShown: (row: number) => boolean): Int32Array {
  return codes.map((code, row) => (isShown(row) ? code : UNKNOWN));
}

function maskedFeature(feature: Feature, isShown: (row: number) => boolean): Feature {
  return feature.kind === "category"
    ? { ...feature, codes: masked(feature.codes, isShown) }
    : { ...feature, values: feature.values.map((value, row) => (isShown(row) ? value : Number.NaN)) };
}

function maskedAttributes({ attributes = [] }: Graph, isShown: (row: number) => boolean): Attribute[] {
  return attributes.map((attribute) => ({ ...attribute, codes: masked(attribute.codes, isShown) }));
}

function withFewGroups(graph: Graph, split: Split, knownGroups: number, seed: number): Graph {
  const { groups } = graph;
  if (!groups)
    throw new InputError(
      `There are no groups to hide. Name the sensitive column with ${option("sensitive")}.`,
    );
  if (graph.memberships)
    throw new InputError(
      `Groups given as probabilities cannot be hidden. Leave out ${option("knownGroups")}.`,
    );
  const isCandidate = (row: number) =>
    split[row] !== TEST && !graph.later?.[row] && groups.codes[row] !== UNKNOWN;
  const rows = rowsWhere(graph.nodeCount, isCandidate);
  const candidates = contentOrder(graph, rows, graph.labels && [graph.labels.codes]);
  const count = knownGroups <= 1 ? Math.round(knownGroups * candidates.length) : knownGroups;
  const shown = new Set(new Draws(seed, "known groups").shuffle(candidates).slice(0, count));
  const isShown = (row: number) => shown.has(row);
  return {
    ...graph,
    groups: { ...groups, codes: masked(groups.codes, isShown) },
    attributes: maskedAttributes(graph, isShown),
    sensitiveFeatures: graph.sensitiveFeatures.map((feature) => maskedFeature(feature, isShown)),
  };
}

/** The groups of a graph as positions in `names`. */
export function groupCodes({ groups, nodeCount }: Graph, names: readonly string[]): Int32Array {
  if (!groups) return new Int32Array(nodeCount).fill(UNKNOWN);
  const positions = groups.names.map((name) => names.indexOf(name));
  return groups.codes.map((code) => (code === UNKNOWN ? UNKNOWN : positions[code]));
}

function checkSplit({ name }: Graph, split: Split, labels: Int32Array): void {
  for (const part of ["train", "val"] as const) {
    const code = SPLIT_NAMES.indexOf(part);
    if (!split.some((given, row) => given === code && labels[row] !== UNKNOWN)) {
      throw new InputError(
        `${name} has no labelled row to ${part === "val" ? "validate" : part} on. Add rows, or mend the split.`,
      );
    }
  }
}

/** A known member stands for some hidden ones too, so a large group can be learnt from a few. */
function learnableGroups(graph: Graph, split: Split) {
  const names = graph.groups?.names ?? [];
  const { knownGroups, hidden, memberships } = groupsShown(graph, names, split);
  const sizes = memberships ? expectedSizes(memberships, names.length) : tally({ names, codes: knownGroups });
  const knownShare = sum(sizes) / Math.max(1, sum(sizes) + hidden.length);
  const least = Math.max(LEAST_KNOWN, Math.ceil(MIN_GROUP_SIZE * knownShare));
  // The name of a group so small might describe one person.
  const small = sizes.filter((size) => size < least).length;
  const notes =
    small === 0
      ? []
      : [
          `Gaps were not controlled for ${counted(small, "group")} with under ${least} known members to learn from.`,
        ];
  return { groupNames: names.filter((_, group) => sizes[group] >= least), notes };
}

/** The probabilities of the groups in `names`, with zeros for the test rows. */
function membershipsIn({ groups, memberships }: Graph, names: readonly string[], split: Split) {
  if (!groups || !memberships) return undefined;
  const width = groups.names.length;
  const shown = new Float32Array(split.length * names.length);
  names.forEach((name, place) => {
    const group = groups.names.indexOf(name);
    for (let row = 0; row < split.length; row++)
      if (split[row] !== TEST) shown[row * names.length + place] = memberships[row * width + group];
  });
  return shown;
}

function groupsShown(graph: Graph, names: readonly string[], split: Split) {
  const isOutsideTest = (row: number) => split[row] !== TEST;
  const isHidden = (row: number) => isOutsideTest(row) && (graph.groups?.codes[row] ?? UNKNOWN) === UNKNOWN;
  return {
    knownGroups: masked(groupCodes(graph, names), isOutsideTest),
    attributes: maskedAttributes(graph, isOutsideTest),
    memberships: membershipsIn(graph, names, split),
    hidden: graph.memberships ? new Int32Array() : rowsWhere(split.length, isHidden),
  };
}

function supervise(graph: Graph, labels: Labels, split: Split, groupNames: readonly string[]): Supervision {
  const isOutsideTest = (row: number) => split[row] !== TEST;
  return {
    split,
    labels: masked(labels.codes, isOutsideTest),
    ...groupsShown(graph, groupNames, split),
    weights: graph.weights?.map((weight, row) => (isOutsideTest(row) ? weight : 0)),
    incumbent: graph.incumbent?.map((score, row) => (isOutsideTest(row) ? score : Number.NaN)),
    classCount: labels.names.length,
    groupCount: groupNames.length,
    favourable: labels.favourable,
  };
}

export function disclose(graph: Graph, seed: number, knownGroups: number | undefined): Disclosure {
  const { labels } = graph;
  if (!labels)
    throw new InputError(`${graph.name} was loaded with no label. Name its column with ${option("label")}.`);
  // A split that is balanced by group would carry a trace of the hidden ones.
  const split = drawSplit(knownGroups === undefined ? graph : { ...graph, groups: undefined }, seed);
  checkSplit(graph, split, labels.codes);
  const shown = knownGroups === undefined ? graph : withFewGroups(graph, split, knownGroups, seed);

  const earlier = earlierRows(shown);
  const earlierSplit = earlier.split ?? split;
  const { groupNames, notes } = learnableGroups(earlier, earlierSplit);
  const supervision = supervise(shown, labels, split, groupNames);
  const visible = { ...shown, labels: undefined };
  const training =
    earlier === shown
      ? { graph: visible, supervision }
      : {
          graph: { ...earlier, labels: undefined },
          supervision: supervise(earlier, earlier.labels ?? labels, earlierSplit, groupNames),
        };
  return { supervision, groupNames, visible, training, notes };
}
