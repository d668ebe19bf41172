// Deals the labelled rows into training, validation and test, or reads that from a column.

import { UNKNOWN } from "../arrays.ts";
import { Draws } from "../draws.ts";
import { InputError, option } from "../errors.ts";
import { columnOf, type Table, textError } from "../io/index.ts";
import { type Graph, type Labels, SPLIT_NAMES, type Split } from "./graph.ts";

type SplitName = (typeof SPLIT_NAMES)[number];

const TRAIN = SPLIT_NAMES.indexOf("train");
const UNUSED = SPLIT_NAMES.indexOf("unused");
const UNLABELLED = SPLIT_NAMES.indexOf("unlabelled");
const DEAL = (["train", "val", "test", "train"] as const).map((name) => SPLIT_NAMES.indexOf(name));

/**
 * The graph's own split, if it has one. Otherwise half of each class trains, a quarter validates and a
 * quarter tests. A benchmark's training rows stop at its cap; other data is dealt evenly by group too.
 */
export function drawSplit(graph: Graph, seed: number): Split {
  const { labels, groups, trainingCap } = graph;
  if (graph.split) return graph.split;
  if (!labels) throw new InputError(`${graph.name} has no label. Name its column with ${option("label")}.`);

  const random = new Draws(seed, "split");
  const classes = labels.names.map((): number[] => []);
  labels.codes.forEach((label, row) => {
    if (label !== UNKNOWN) classes[label].push(row);
  });

  const split = new Uint8Array(graph.nodeCount).fill(UNLABELLED);
  for (const rows of classes) {
    random.shuffle(rows);
    if (groups && trainingCap === undefined) rows.sort((a, b) => groups.codes[a] - groups.codes[b]);
    let room = trainingCap ?? rows.length;
    rows.forEach((row, turn) => {
      const part = DEAL[turn % DEAL.length];
      split[row] = part === TRAIN && room-- <= 0 ? UNUSED : part;
    });
  }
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
