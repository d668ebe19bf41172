// Deals the labelled rows into training, validation and test, or reads that from a column.

import { UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { columnOf, type Table, textError } from "../io/index.ts";
import { deal } from "./deal.ts";
import { type Graph, type Labels, SPLIT_NAMES, type Split } from "./graph.ts";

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
    seed,
    purpose: "split",
  });
  const split = new Uint8Array(graph.nodeCount).fill(UNLABELLED);
  const room = labels.names.map(() => trainingCap ?? order.length);
  for (const row of order)
    split[row] = parts[row] === TRAIN && room[labels.codes[row]]-- <= 0 ? UNUSED : parts[row];
  return split;
}

/** The rows of one part of a split, in order. */
export function rowsIn(split: Split, part: SplitName): Int32Array {
  const code = SPLIT_NAMES.indexOf(part);
  const rows = new Int32Array(split.length);
  let count = 0;
  for (let row = 0; row < split.length; row++) if (split[row] === code) rows[count++] = row;
  return rows.slice(0, count);
}

const SPLIT_WORDS = [
  /^train(ing)?$/i,
  /^(val|valid|validation|dev)$/i,
  /^test(ing)?$/i,
  /^(|none|unused|unlabell?ed|na|null|nan)$/i,
];

/** The codes are those of SPLIT_NAMES. A row with no label is unlabelled, whatever its cell says. */
export function splitOf(table: Table, name: string, labels?: Labels): Split {
  const column = columnOf(table, name);
  const parts = column.texts.map((text, code) => {
    const part = SPLIT_WORDS.findIndex((words) => words.test(text));
    if (part >= 0) return part;
    throw textError(table, column, code, "is no split. Use train, val or test, or leave it empty.");
  });
  return new Uint8Array(table.rowCount).map((_, row) =>
    labels?.codes[row] === UNKNOWN ? UNLABELLED : parts[column.codes?.[row] ?? 0],
  );
}
