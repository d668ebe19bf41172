// Deals the labelled rows into training, validation and test.

import { rowsWhere } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { deal } from "./deal.ts";
import { type Graph, SPLIT_NAMES, type Split } from "./graph.ts";

type SplitName = (typeof SPLIT_NAMES)[number];

const TRAIN = SPLIT_NAMES.indexOf("train");
const UNUSED = SPLIT_NAMES.indexOf("unused");
const UNLABELLED = SPLIT_NAMES.indexOf("unlabelled");
const codesOf = (...names: SplitName[]) => names.map((name) => SPLIT_NAMES.indexOf(name));
const USUAL_PATTERN = codesOf("train", "val", "test", "train");
const FINAL_PATTERN = codesOf("train", "val", "train", "train");

/**
 * The graph's own split, if it has one. Otherwise half of each class trains, a quarter validates and a quarter tests,
 * or trains too for a final model. A benchmark's training rows stop at its cap; other data is dealt evenly by group too.
 */
export function drawSplit(graph: Graph, seed: number): Split {
  const { labels, trainingCap } = graph;
  if (graph.split) return graph.split;
  if (!labels) throw new InputError(`${graph.name} has no label. Name its column with ${option("label")}.`);

  const { parts, order } = deal(graph, {
    classes: labels.codes,
    groups: trainingCap === undefined ? graph.groups?.codes : undefined,
    pattern: graph.final ? FINAL_PATTERN : USUAL_PATTERN,
    singly: trainingCap !== undefined,
    seed,
    purpose: "split",
  });
  const split = new Uint8Array(graph.nodeCount).fill(UNLABELLED);
  const room = labels.names.map(() => trainingCap ?? order.length);
  for (let at = 0; at < order.length; at++) {
    const row = order[at];
    split[row] = parts[row] === TRAIN && room[labels.codes[row]]-- <= 0 ? UNUSED : parts[row];
  }
  return split;
}

/** The rows of one part of a split, in order. */
export function rowsIn(split: Split, part: SplitName): Int32Array {
  const code = SPLIT_NAMES.indexOf(part);
  return rowsWhere(split.length, (row) => split[row] === code);
}
