// Decides what one run's methods may see. The test labels and groups stop here.

import { type Categories, type RowValues, recoded, rowsWhere, sum, tally, UNKNOWN } from "../arrays.ts";
import {
  type Attribute,
  contentOrder,
  drawSplit,
  earlierRows,
  expectedSizes,
  type Feature,
  type Graph,
  type Labels,
  rowsIn,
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

/** A copy in which the given rows hold `blank`. */
function masked<Values extends RowValues>(values: Values, rows: Int32Array, blank = UNKNOWN): Values {
  const copy = values.slice() as Values;
  for (let at = 0; at < rows.length; at++) copy[rows[at]] = blank;
  return copy;
}

function maskedCodes<Coded extends Categories>(coded: Coded, rows: Int32Array): Coded {
  return { ...coded, codes: masked(coded.codes, rows) };
}

function maskedFeature(feature: Feature, rows: Int32Array): Feature {
  return feature.kind === "category"
    ? maskedCodes(feature, rows)
    : { ...feature, values: masked(feature.values, rows, Number.NaN) };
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
  const others = rowsWhere(graph.nodeCount, (row) => !shown.has(row));
  return {
    ...graph,
    groups: maskedCodes(groups, others),
    attributes: graph.attributes?.map((attribute) => maskedCodes(attribute, others)),
    sensitiveFeatures: graph.sensitiveFeatures.map((feature) => maskedFeature(feature, others)),
  };
}

/** The groups of a graph as positions in `names`. */
export function groupCodes({ groups, nodeCount }: Graph, names: readonly string[]): Int32Array {
  if (!groups) return new Int32Array(nodeCount).fill(UNKNOWN);
  const positions = groups.names.map((name) => names.indexOf(name));
  return recoded(groups.codes, positions);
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
  const test = rowsIn(split, "test");
  const memberships = membershipsIn(graph, names, split);
  const stated = graph.groups ? tally(maskedCodes(graph.groups, test)) : [];
  const sizes = memberships ? expectedSizes(memberships, names.length) : stated;
  const knownShare = memberships ? 1 : sum(stated) / (split.length - test.length);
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

function hiddenRows({ groups, memberships }: Graph, split: Split): Int32Array {
  if (memberships || groups?.codes.includes(UNKNOWN) === false) return new Int32Array();
  return rowsWhere(split.length, (row) => split[row] !== TEST && (groups?.codes[row] ?? UNKNOWN) === UNKNOWN);
}

function supervise(graph: Graph, labels: Labels, split: Split, groupNames: readonly string[]): Supervision {
  const { attributes = [], weights, incumbent } = graph;
  const test = rowsIn(split, "test");
  return {
    split,
    labels: masked(labels.codes, test),
    knownGroups: masked(groupCodes(graph, groupNames), test),
    attributes: attributes.map((attribute) => maskedCodes(attribute, test)),
    memberships: membershipsIn(graph, groupNames, split),
    hidden: hiddenRows(graph, split),
    weights: weights && masked(weights, test, 0),
    incumbent: incumbent && masked(incumbent, test, Number.NaN),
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
