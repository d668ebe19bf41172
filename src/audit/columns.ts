// Turns an audit's tables into coded columns, each with an entry per row of the table of decisions.
import { UNKNOWN } from "../arrays.ts";
import { groupsOf } from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import { findColumn, type Table } from "../io/index.ts";
import { listed } from "../wording.ts";
import { classesIn, classesOfScores, decisionsIn } from "./classes.ts";
import { checkDirection, decideFrom, decisionColumn, probabilitiesIn, scoreColumns } from "./decisions.ts";
import type { AuditSettings } from "./options.ts";
import type { AuditTables } from "./rows.ts";

export type AuditColumns = ReturnType<typeof readAuditColumns>;

/** From the node table if it has them, else from the table of decisions. */
function readOutcomes({ decisions, people }: AuditTables, settings: AuditSettings) {
  const { label } = settings;
  if (label === undefined) return undefined;
  const table = findColumn(people, label) ? people : decisions;
  return { table, column: label, labels: classesIn(table, label, settings) };
}

function nothingToAudit({ name, columns }: Table): InputError {
  const names = columns.map((column) => column.name);
  return new InputError(
    `${name} has the columns ${listed(names, 20)}. ` +
      `Name its scores with ${option("score")}, or its decisions with ${option("prediction")}.`,
  );
}

export function readAuditColumns(tables: AuditTables, settings: AuditSettings) {
  const { decisions, people, personOf } = tables;
  const outcomes = readOutcomes(tables, settings);
  const decided = decisionColumn(decisions, settings);
  const decisionsAlone = decided && !outcomes ? classesIn(decisions, decided.name, settings) : undefined;
  const { names: classNames, favourable } = outcomes?.labels ?? decisionsAlone ?? classesOfScores(settings);

  const scored = scoreColumns(decisions, classNames, settings);
  const probabilities = scored.length > 0 ? probabilitiesIn(decisions, scored, classNames.length) : undefined;
  const given =
    decided && outcomes ? decisionsIn(decisions, decided, outcomes, settings) : decisionsAlone?.codes;
  if (given && probabilities && scored.length === 1)
    checkDirection(scored[0], probabilities, given, classNames[1]);
  const made = given || !probabilities ? undefined : decideFrom(decisions, scored, probabilities, settings);
  const predictions = given ?? made?.predictions;
  if (!predictions) throw nothingToAudit(decisions);

  const groups = groupsOf(people, settings);
  const aligned = (table: Table, codes: Int32Array) =>
    personOf && table === people ? personOf.map((row) => codes[row]) : codes;
  return {
    probabilities,
    predictions,
    labels: outcomes
      ? aligned(outcomes.table, outcomes.labels.codes)
      : new Int32Array(decisions.rowCount).fill(UNKNOWN),
    groups: aligned(people, groups.codes),
    groupNames: groups.names,
    classNames,
    favourable,
    threshold: made?.threshold,
    decided,
    scored,
  };
}
