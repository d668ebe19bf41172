// Audits anyone's scores or decisions, from files or from memory.
import { UNKNOWN } from "../data/graph.ts";
import { groupsOf } from "../data/groups.ts";
import { findColumn, type Table } from "../data/table/table.ts";
import { counted, listed, quoted } from "../data/wording.ts";
import { InputError } from "../errors.ts";
import type { Audit } from "../metrics/index.ts";
import { parseOptions } from "../options.ts";
import { findingsOf } from "../report/findings.ts";
import type { Provenance } from "../report/types.ts";
import { classesIn, classesOfScores, decisionsIn } from "./audit-classes.ts";
import {
  checkDirection,
  decideFrom,
  decisionColumn,
  hasOtherDecisions,
  probabilitiesIn,
  scoreColumns,
} from "./audit-decisions.ts";

import { type AuditOptions, type AuditSettings, auditSchema } from "./audit-options.ts";
import { type AuditTables, chooseRows, readAuditTables } from "./audit-rows.ts";
import { auditScores } from "./audit-scores.ts";
import { hashFiles } from "./hash.ts";

export interface AuditResult extends Audit {
  /** The result in plain sentences. */
  readonly findings: readonly string[];
  readonly data: Provenance["data"];
  readonly config: object;
  /** SHA-256 of each input file. */
  readonly hashes: Readonly<Record<string, string>>;
}

/** Everything is per row of the table of decisions. */
function readColumns({ decisions, people, personOf }: AuditTables, settings: AuditSettings) {
  const aligned = (table: Table, codes: Int32Array) =>
    (table === people && personOf?.map((row) => codes[row])) || codes;
  const { label } = settings;
  const outcomesTable = label !== undefined && findColumn(people, label) ? people : decisions;
  const outcomes =
    label === undefined
      ? undefined
      : { table: outcomesTable, column: label, labels: classesIn(outcomesTable, label, settings) };

  const decided = decisionColumn(decisions, settings);
  const decisionsAlone = outcomes || !decided ? undefined : classesIn(decisions, decided.name, settings);
  const { names: classNames, favourable } = outcomes?.labels ?? decisionsAlone ?? classesOfScores(settings);
  const scored = scoreColumns(decisions, classNames, settings);
  const probabilities = scored.length > 0 ? probabilitiesIn(decisions, scored, classNames.length) : undefined;

  const given =
    decided && outcomes ? decisionsIn(decisions, decided, outcomes, settings) : decisionsAlone?.codes;
  const made = given
    ? { predictions: given, threshold: undefined }
    : probabilities && decideFrom(decisions, scored, probabilities, settings);
  if (!made) {
    const columns = listed(
      decisions.columns.map(({ name }) => name),
      20,
    );
    throw new InputError(
      `${decisions.name} has the columns ${columns}. Name its scores with --score, or its decisions with --prediction.`,
    );
  }
  if (given && probabilities && scored.length === 1)
    checkDirection(scored[0], probabilities, given, classNames[1]);

  const groups = groupsOf(people, settings);
  return {
    ...made,
    probabilities,
    labels: outcomes
      ? aligned(outcomesTable, outcomes.labels.codes)
      : new Int32Array(decisions.rowCount).fill(UNKNOWN),
    groups: aligned(people, groups.codes),
    groupNames: groups.names,
    classNames,
    favourable,
    decided,
    scored,
  };
}

type Columns = ReturnType<typeof readColumns>;

function auditRows(columns: Columns, rows: Int32Array, seed: number): Audit {
  const { probabilities, classNames, groupNames, favourable, threshold } = columns;
  const classCount = classNames.length;
  const pick = (codes: Int32Array) => rows.map((row) => codes[row]);
  const scores =
    probabilities &&
    new Float64Array(rows.length * classCount).map(
      (_, index) => probabilities[rows[Math.floor(index / classCount)] * classCount + (index % classCount)],
    );
  const decisions = {
    predictions: pick(columns.predictions),
    labels: pick(columns.labels),
    groups: pick(columns.groups),
  };
  const meaning = {
    classCount,
    classNames,
    groupCount: groupNames.length,
    groupNames,
    favourable,
    threshold,
  };
  return auditScores({ probabilities: scores, ...decisions, ...meaning }, seed);
}

function describeSources(
  { decisions, people }: AuditTables,
  { decided, scored, classNames }: Columns,
): string[] {
  const tables = [...new Set([decisions, people])];
  const scoredClasses = scored.length === 1 ? classNames.slice(1) : classNames;
  return [
    ...tables.flatMap(({ name, rowCount, notes }) => [
      `Read ${counted(rowCount, "row")} from ${name}.`,
      ...notes,
    ]),
    ...(decided ? [`Decisions are in column ${quoted(decided.name)}.`] : []),
    ...scored.map(
      ({ name }, index) => `Column ${quoted(name)} is the score of ${quoted(scoredClasses[index])}.`,
    ),
  ];
}

function warningsOf(result: Audit, undecided: number, ignoresDecisions: boolean): string[] {
  return [
    undecided > 0 && `Left out ${counted(undecided, "row")} with no score or decision.`,
    result.auc !== null &&
      (result.intervals.auc?.high ?? 1) < 0.5 &&
      `The scores rank worse than chance. If they are not those of ${quoted(result.positive)}, name their outcome with --positive.`,
    ignoresDecisions &&
      `These decisions were made from the scores, at ${result.threshold}, and differ from the table's own. To audit those, add --prediction prediction.`,
  ].filter((warning) => warning !== false);
}

/** Measures how scores or decisions treat groups, with or without true outcomes. */
export async function audit(options: AuditOptions): Promise<AuditResult> {
  const settings = parseOptions(auditSchema, options);
  const { data, nodes, signal, onProgress, ...config } = settings;
  const tables = await readAuditTables(settings);
  const { name } = tables.decisions;
  const columns = readColumns(tables, settings);
  const chosen = chooseRows(tables.decisions, settings);
  const rows = chosen.rows.filter((row) => columns.predictions[row] !== UNKNOWN);
  if (rows.length === 0)
    throw new InputError(`${name} has no score or decision in any row to audit. Check the column.`);

  const result = auditRows(columns, rows, settings.seed);
  const summary = describeSources(tables, columns);
  if (chosen.part)
    summary.push(
      `Audited the ${counted(chosen.rows.length, `${chosen.part} row`)}; --rows all takes every row.`,
    );
  const ignoresDecisions =
    result.threshold !== null &&
    settings.threshold === undefined &&
    hasOtherDecisions(tables.decisions, columns.predictions);
  const warnings = warningsOf(result, chosen.rows.length - rows.length, ignoresDecisions);
  const hashes = await hashFiles([data, nodes]);
  signal?.throwIfAborted();
  return { ...result, findings: findingsOf(result), data: { name, summary, warnings }, config, hashes };
}
