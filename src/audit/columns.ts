// Turns an audit's tables into coded columns, each with an entry per row of the table of decisions.

import { UNKNOWN } from "../arrays.ts";
import { weightsOf } from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import type { Table } from "../io/index.ts";
import { listed } from "../wording.ts";
import { classesIn, classesOfDecisions, classesOfScores, decisionsIn } from "./classes.ts";
import { checkDirection, decideFrom, decisionColumn, probabilitiesIn, scoreColumns } from "./decisions.ts";
import type { AuditSettings } from "./options.ts";
import { type AuditTables, aligned, tableWith } from "./tables.ts";

export type AuditColumns = Awaited<ReturnType<typeof readAuditColumns>>;

function readOutcomes(tables: AuditTables, settings: AuditSettings) {
  const { label } = settings;
  if (label === undefined) return undefined;
  const table = tableWith(tables, label);
  return { table, column: label, labels: classesIn(table, label, settings) };
}

function readWeights(tables: AuditTables, { weight }: AuditSettings): Float32Array | undefined {
  if (weight === undefined) return undefined;
  const table = tableWith(tables, weight);
  return aligned(tables, table, weightsOf(table, weight));
}

function nothingToAudit({ name, columns }: Table): InputError {
  const names = columns.map((column) => column.name);
  return new InputError(
    `${name} has the columns ${listed(names, 20)}. ` +
      `Name its scores with ${option("score")}, or its decisions with ${option("prediction")}.`,
  );
}

export async function readAuditColumns(tables: AuditTables, settings: AuditSettings) {
  const { decisions } = tables;
  const outcomes = readOutcomes(tables, settings);
  const decided = decisionColumn(decisions, settings);
  const decisionsAlone = decided && !outcomes ? classesOfDecisions(decisions, decided, settings) : undefined;
  const { names: classNames, favourable } = outcomes?.labels ?? decisionsAlone ?? classesOfScores(settings);
  const given =
    decided && outcomes ? decisionsIn(decisions, decided, outcomes, settings) : decisionsAlone?.codes;
  await settings.pause();

  const scored = scoreColumns(decisions, classNames, settings);
  const probabilities = scored.length > 0 ? probabilitiesIn(decisions, scored, classNames.length) : undefined;
  await settings.pause();
  if (given && probabilities && scored.length === 1)
    checkDirection(scored[0], probabilities, given, classNames[1]);
  const made = given || !probabilities ? undefined : decideFrom(decisions, scored, probabilities, settings);
  const predictions = given ?? made?.predictions;
  if (!predictions) throw nothingToAudit(decisions);
  await settings.pause();

  return {
    probabilities,
    predictions,
    labels: outcomes
      ? aligned(tables, outcomes.table, outcomes.labels.codes)
      : new Int32Array(decisions.rowCount).fill(UNKNOWN),
    weights: readWeights(tables, settings),
    classNames,
    favourable,
    threshold: made?.threshold,
    decided,
    scored,
  };
}
