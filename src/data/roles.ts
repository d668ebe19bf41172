// Gives each column of a table its role, and checks that the result can be trained on.

import { sum, tally, UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import {
  type Column,
  cellError,
  columnOf,
  idsOf,
  isMissing,
  numbersOf,
  pacer,
  type Table,
} from "../io/index.ts";
import { counted, listed, quoted } from "../wording.ts";
import { isAmong, placeOf } from "./cuts.ts";
import { checkFavourable } from "./favourable.ts";
import type { Feature, Schema } from "./feature-table.ts";
import { describeFeatures, describeRareValues, featureOf } from "./features.ts";
import type { Graph, Labels } from "./graph.ts";
import { groupingOf } from "./groups.ts";
import { FEWEST_PEOPLE, idWarnings, isRowIndex, listsPeople } from "./id-columns.ts";
import { labelsOf } from "./labels.ts";
import { blanked } from "./no-group.ts";
import type { TableOptions } from "./options.ts";
import { ownSplit } from "./own-split.ts";
import { describeRoles } from "./summary.ts";
import { revealingWarnings } from "./warnings.ts";
import { weightsOf } from "./weights.ts";

export type UnlinkedGraph = Omit<Graph, "links" | "linkRule" | "dispose">;

/** One row each to train, validate and test. */
const SMALLEST_CLASS = 3;

export async function withRoles(table: Table, options: TableOptions): Promise<UnlinkedGraph> {
  const pause = pacer(options);
  const schema = schemaOf(table, options);
  const ids = idsOf(table, schema.id);
  await pause();
  const labels = schema.label === undefined ? undefined : trainableLabels(table, schema.label, options);
  await pause();
  const grouping = groupingOf(table, options);
  const doubts = labels && grouping ? favourableDoubts(table, schema.label ?? "", labels, options) : [];
  await pause();
  const roles = {
    schema: {
      ...schema,
      ...(options.cut && { cut: options.cut }),
      ...(options.noGroup && { noGroup: options.noGroup }),
    },
    labels,
    ...grouping,
    ...ownSplit(table, schema, labels, options.final),
    ...(schema.weight !== undefined && { weights: weightsOf(table, schema.weight) }),
    ...(labels && schema.incumbent !== undefined && { incumbent: scoresOf(table, schema.incumbent, labels) }),
  };
  const { features, sensitiveFeatures, notes, personal } = await featuresOf(table, schema, options);

  const without = options.drop?.length ? `, without ${listed(options.drop)}` : "";
  const summary = [
    `Read ${counted(table.rowCount, "row")} from ${table.name}${without}.`,
    ...table.notes,
    ...notes,
    ...features.flatMap(describeRareValues),
    ...describeFeatures(features),
    ...describeRoles(roles),
  ];
  await pause();
  const warnings = [
    ...idWarnings(features, personal),
    ...doubts,
    ...(await revealingWarnings(features, roles, pause)),
  ];
  return {
    name: table.name,
    nodeCount: table.rowCount,
    ids,
    ...roles,
    features,
    sensitiveFeatures,
    summary,
    warnings,
  };
}

/** The columns that the options name, as the table spells them. */
function schemaOf(table: Table, options: TableOptions): Schema {
  const spelled = (name: string) => columnOf(table, name).name;
  const single = (["id", "label", "split", "splitBy", "weight", "incumbent"] as const).flatMap((role) =>
    options[role] === undefined ? [] : [[role, spelled(options[role])]],
  );
  const { sensitive = [], groupProbabilities } = options;
  return {
    ...Object.fromEntries(single),
    sensitive: sensitive.map(spelled),
    ...(groupProbabilities && { groupProbabilities: groupProbabilities.map(spelled) }),
  };
}

async function featuresOf(table: Table, schema: Schema, options: TableOptions) {
  const pause = pacer(options);
  const notes: string[] = [];
  const read = (column: Column) => featureOf(table, column, isAmong(column, options.categorical), notes);
  const sensitiveFeatures = schema.sensitive.map((name) =>
    read(blanked(columnOf(table, name), options.noGroup)),
  );

  const taken = new Set(Object.values(schema).flat());
  const features: Feature[] = [];
  /** Columns of names or remarks that are too large to be worth reading. */
  const personal: string[] = [];
  for (const column of table.columns) {
    await pause();
    const { name } = column;
    if (taken.has(name) || (options.features && !isAmong(column, options.features))) continue;
    if (!options.features && isRowIndex(table, column)) notes.push("Left out the column of row numbers.");
    else if (listsPeople(column)) personal.push(name);
    else if (!isStrayColumn(column)) features.push(read(column));
  }
  return { features, sensitiveFeatures, notes, personal };
}

/** What a separator at the end of each line leaves: no name and no cells. */
const isStrayColumn = ({ name, texts, numbers }: Column) =>
  /^column\d+$/.test(name) && texts.every(isMissing) && (numbers?.every(Number.isNaN) ?? true);

function trainableLabels(table: Table, label: string, options: TableOptions): Labels {
  const place = placeOf(table, label);
  const labels = labelsOf(table, { ...options, label });
  const counts = tally(labels);
  if (counts.filter((count) => count > 0).length < 2) {
    const found = sum(counts) === 0 ? "no labels" : `only ${quoted(labels.names[counts.findIndex(Boolean)])}`;
    throw new InputError(
      `${place} holds ${found}, and a model needs two classes. To score rows, leave out ${option("label")}.`,
    );
  }
  const rare = counts.findIndex((count) => count < SMALLEST_CLASS);
  if (rare < 0 || (counts.length === 2 && counts[rare] > 1)) return labels;
  throw new InputError(
    `${place}: the class ${quoted(labels.names[rare])} has ${counted(counts[rare], "row")}, too few to train and test on. ` +
      `Merge classes with ${option("positive")}, or leave it out with ${option("unlabelled")}.`,
  );
}

/** Of more than two classes there may be no favourable one, and the gap is still true of the class that it names. */
function favourableDoubts(table: Table, label: string, labels: Labels, options: TableOptions): string[] {
  checkFavourable(placeOf(table, label), label, labels, options);
  const { names, favourable } = labels;
  if (options.favourable !== undefined || names.length === 2) return [];
  const named = tally(labels)[favourable] < FEWEST_PEOPLE ? "that" : `${quoted(names[favourable])}, which`;
  return [
    `Equal opportunity is measured for the class ${named} sorts last. Choose another with ${option("favourable")}.`,
  ];
}

function scoresOf(table: Table, name: string, labels: Labels): Float32Array {
  const column = columnOf(table, name);
  const remedy = `${option("incumbent")} needs a score for each labelled row.`;
  const scores = new Float32Array(numbersOf(table, column, remedy));
  const blank = scores.findIndex((score, row) => Number.isNaN(score) && labels.codes[row] !== UNKNOWN);
  if (blank >= 0) throw cellError(table, column, blank, `the score is missing. ${remedy}`);
  return scores;
}
