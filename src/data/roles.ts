// Gives each column of a table its role, and checks that the result can be trained on.

import { type Categories, sum, tally } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import {
  columnOf,
  idsOf,
  nameKey,
  type ReadOptions,
  type Table,
  tableReadingOf,
  unnamedColumn,
} from "../io/index.ts";
import { counted, listed, quoted } from "../wording.ts";
import { isAmong, parseCuts, placeOf } from "./cuts.ts";
import { checkYesIsGood, usualFavourable, whichIsFavourable } from "./favourable.ts";
import { describeFeatures, featureOf, missingCount } from "./features.ts";
import { type Graph, type Labels, SPLIT_NAMES, type Split } from "./graph.ts";
import { groupingOf } from "./groups.ts";
import { idWarnings } from "./id-columns.ts";
import { hasOrder, labelsOf } from "./labels.ts";
import type { TableOptions } from "./options.ts";
import { splitOf } from "./split.ts";
import { giveawayWarnings } from "./warnings.ts";
import { weightsOf } from "./weights.ts";

export type UnlinkedGraph = Omit<Graph, "links" | "linkRule" | "dispose">;

/** One row each to train, validate and test. */
const SMALLEST_CLASS = 3;
const OF_THE_LABEL = ["positive", "favourable", "unlabelled"] as const;

/** What to read, once the options are found to agree with each other. */
export function readOptionsFor(options: TableOptions): ReadOptions {
  const { id, label, split, sensitive = [], drop = [], categorical = [] } = options;
  const { weight, groupProbabilities = [] } = options;
  const text = [id, label, split, ...sensitive].filter((name) => name !== undefined);
  const numeric = [weight, ...groupProbabilities].filter((name) => name !== undefined);
  const roles = [...text, ...numeric];
  const twice = [...roles, ...drop].find((name, at) =>
    roles.slice(0, at).some((role) => nameKey(role) === nameKey(name)),
  );
  if (twice !== undefined) {
    throw new InputError(
      `Column ${quoted(twice)} is named for two of id, label, sensitive, split and drop. Choose one.`,
    );
  }
  const cuttable = [label ?? "", ...sensitive];
  const stray = parseCuts(options.cut).find(({ column }) => !isAmong({ name: column }, cuttable));
  if (stray) {
    const problem = `${quoted(stray.column)} is neither the label nor a sensitive column.`;
    throw new InputError(`Option ${option("cut")}: ${problem}`);
  }
  const orphan = OF_THE_LABEL.find((name) => options[name] !== undefined);
  if (orphan && label === undefined)
    throw new InputError(`Option ${option(orphan)} needs a label. Name its column with ${option("label")}.`);
  return {
    text: [...text, ...categorical],
    numeric,
    skip: drop,
    others: "numeric",
    ...tableReadingOf(options),
  };
}

export function withRoles(table: Table, options: TableOptions): UnlinkedGraph {
  const { label, sensitive = [], categorical = [], drop = [] } = options;
  const nameOf = (name?: string) => (name === undefined ? name : columnOf(table, name).name);
  const schema = {
    id: nameOf(options.id),
    label: nameOf(label),
    sensitive: sensitive.map((name) => columnOf(table, name).name),
    split: nameOf(options.split),
    ...(options.weight !== undefined && { weight: nameOf(options.weight) }),
    ...(options.groupProbabilities && {
      groupProbabilities: options.groupProbabilities.map((name) => columnOf(table, name).name),
    }),
  };
  const ids = idsOf(table, schema.id);
  const labels = label === undefined ? undefined : labelsOf(table, { ...options, label });
  const labelName = schema.label ?? "";
  const labelPlace = placeOf(table, labelName);
  if (labels) checkClasses(labelPlace, labels);
  const grouping = groupingOf(table, options);
  const groups = grouping?.groups;
  const weights = schema.weight === undefined ? undefined : weightsOf(table, schema.weight);
  const doubts = labels && groups ? checkFavourable(labelPlace, labelName, labels, options) : [];
  const split = schema.split === undefined ? undefined : splitOf(table, schema.split, labels);
  if (split && labels) checkSplit(placeOf(table, schema.split ?? ""), split);

  const notes = [...table.notes];
  const declared = new Set(categorical.map(nameOf));
  const taken = new Set(Object.values(schema).flat());
  const read = (name: string) => featureOf(table, columnOf(table, name), declared.has(name), notes);
  const sensitiveFeatures = schema.sensitive.map(read);
  const features = table.columns.flatMap((column, index) => {
    if (taken.has(column.name)) return [];
    const feature = featureOf(table, column, declared.has(column.name), notes);
    const unnamed = /^column\d+$/.test(column.name);
    if (unnamed && missingCount(feature) === table.rowCount) return [];
    // The index that pandas or R writes before the first column.
    const isIndex = (first: number) =>
      feature.kind === "number" && feature.values.every((value, row) => value === first + row);
    const leading =
      index === 0 && column.name === unnamedColumn(0) && table.columns[1]?.name !== unnamedColumn(1);
    if (!(leading || /^(Unnamed: 0|__index_level_0__)$/.test(column.name)) || !(isIndex(0) || isIndex(1)))
      return feature;
    notes.push("Left out the column of row numbers.");
    return [];
  });

  const summary = [
    `Read ${counted(table.rowCount, "row")} from ${table.name}${drop.length > 0 ? `, without ${listed(drop)}` : ""}.`,
    ...notes,
    ...describeFeatures(features),
    ...(labels ? [`Label ${quoted(labelName)}: ${describeLabels(labels)}.`] : []),
    ...(groups && sensitive.length > 0
      ? [`Groups by ${listed(schema.sensitive)}: ${describe(groups, "with no group")}.`]
      : []),
  ];
  const warnings = [
    ...idWarnings(features),
    ...doubts,
    ...(labels ? giveawayWarnings(features, labels, "label") : []),
    ...(groups ? giveawayWarnings(features, groups, "group") : []),
  ];
  const { name, rowCount: nodeCount } = table;
  return {
    name,
    nodeCount,
    ids,
    schema: {
      ...schema,
      ...(options.cut && { cut: options.cut }),
      ...(options.noGroup && { noGroup: options.noGroup }),
    },
    features,
    sensitiveFeatures,
    labels,
    ...grouping,
    weights,
    split,
    summary,
    warnings,
  };
}

function checkClasses(place: string, labels: Labels): void {
  const counts = tally(labels);
  if (counts.filter((count) => count > 0).length < 2) {
    const found = sum(counts) === 0 ? "no labels" : `only ${quoted(labels.names[counts.findIndex(Boolean)])}`;
    throw new InputError(
      `${place} holds ${found}, and a model needs two classes. To score rows, leave out ${option("label")}.`,
    );
  }
  const rare = counts.findIndex((count) => count < SMALLEST_CLASS);
  if (rare < 0 || (counts.length === 2 && counts[rare] > 1)) return;
  throw new InputError(
    `${place}: the class ${quoted(labels.names[rare])} has ${counted(counts[rare], "row")}, too few to train and test on. ` +
      `Merge classes with ${option("positive")}, or leave it out with ${option("unlabelled")}.`,
  );
}

function checkSplit(place: string, split: Split): void {
  const empty = SPLIT_NAMES.slice(0, 3).find((_, code) => !split.includes(code));
  if (empty)
    throw new InputError(`${place} marks no labelled row as ${empty}. It needs train, val and test rows.`);
}

function describe(categories: Categories, unknown: string): string {
  const counts = tally(categories);
  const parts = categories.names
    .slice(0, 8)
    .map((name, code) => `${quoted(name)} ${counted(counts[code], "row")}`);
  if (counts.length > parts.length) parts.push(`${counts.length - parts.length} more`);
  const rest = categories.codes.length - sum(counts);
  return [...parts, ...(rest > 0 ? [counted(rest, unknown, unknown)] : [])].join(", ");
}

function describeLabels(labels: Labels): string {
  const { names, favourable } = labels;
  const positive = names.length === 2 ? `positive ${quoted(names[1])}, ` : "";
  return `${describe(labels, "unlabelled")}; ${positive}favourable ${quoted(names[favourable])}`;
}

/**
 * Of two classes, a wrong guess would turn equal opportunity upside down, so it is a question. Of more, there may
 * be no favourable one, and the gap is still true of the class that it names.
 */
function checkFavourable(place: string, column: string, labels: Labels, options: TableOptions): string[] {
  if (options.favourable !== undefined) return [];
  checkYesIsGood(place, column, labels);
  if (options.positive || hasOrder(labels) || usualFavourable(labels.names) !== undefined) return [];
  if (labels.names.length === 2) throw whichIsFavourable(place, labels);
  const named = quoted(labels.names[labels.favourable]);
  return [
    `Equal opportunity is measured for the class ${named}, which sorts last. Choose another with ${option("favourable")}.`,
  ];
}
