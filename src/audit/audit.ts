// Audits anyone's scores or decisions, from files or from memory.
import { UNKNOWN } from "../arrays.ts";
import type { Graph } from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import { hashFiles } from "../io/index.ts";
import type { Audit, AuditInput } from "../metrics/index.ts";
import { parseOptions } from "../options.ts";
import { counted, quoted } from "../wording.ts";
import { type AuditColumns, readAuditColumns } from "./columns.ts";
import { hasOtherDecisions } from "./decisions.ts";
import { findingsOf } from "./findings.ts";
import { type AuditOptions, auditSchema } from "./options.ts";
import { type AuditTables, chooseRows, readAuditTables } from "./rows.ts";
import { auditScores } from "./scores.ts";

export interface AuditResult extends Audit {
  /** The result in plain sentences. */
  readonly findings: readonly string[];
  readonly data: Pick<Graph, "name" | "summary" | "warnings">;
  readonly config: object;
  /** SHA-256 of each input file. */
  readonly hashes: Readonly<Record<string, string>>;
}

function inRows(columns: AuditColumns, rows: Int32Array): AuditInput {
  const { probabilities, classNames, groupNames, favourable, threshold } = columns;
  const classCount = classNames.length;
  const pick = (codes: Int32Array) => rows.map((row) => codes[row]);
  const pickScores = (scores: Float64Array) =>
    new Float64Array(rows.length * classCount).map(
      (_, index) => scores[rows[Math.floor(index / classCount)] * classCount + (index % classCount)],
    );
  return {
    probabilities: probabilities && pickScores(probabilities),
    predictions: pick(columns.predictions),
    labels: pick(columns.labels),
    groups: pick(columns.groups),
    classCount,
    classNames,
    groupCount: groupNames.length,
    groupNames,
    favourable,
    threshold,
  };
}

function countUnscored({ probabilities, classCount }: AuditInput): number {
  const rows = new Set<number>();
  probabilities?.forEach((score, index) => {
    if (Number.isNaN(score)) rows.add(Math.floor(index / classCount));
  });
  return rows.size;
}

function describeSources(
  { decisions, people }: AuditTables,
  { decided, scored, classNames }: AuditColumns,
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

function warningsOf(
  result: Audit,
  found: { undecided: number; unscored: number; otherDecisions: boolean },
): string[] {
  const { undecided, unscored, otherDecisions } = found;
  return [
    undecided > 0 && `Left out ${counted(undecided, "row")} with no score or decision.`,
    unscored > 0 &&
      `There is no score for ${counted(unscored, "decision")}, so only decisions are audited. ` +
        `For the scored rows, pass ${option("score")} alone.`,
    (result.intervals.auc?.high ?? 1) < 0.5 &&
      `The scores rank worse than chance. ` +
        `If they are not those of ${quoted(result.positive)}, name their outcome with ${option("positive")}.`,
    otherDecisions &&
      `These decisions were made from the scores, at ${result.threshold}, and differ from the table's own. ` +
        `To audit those, add ${option("prediction", "prediction")}.`,
  ].filter((warning) => warning !== false);
}

/** Measures how scores or decisions treat groups, with or without true outcomes. */
export async function audit(options: AuditOptions): Promise<AuditResult> {
  const settings = parseOptions(auditSchema, options);
  const { data, nodes, signal, onProgress, ...config } = settings;
  const tables = await readAuditTables(settings);
  const { name } = tables.decisions;
  const columns = readAuditColumns(tables, settings);
  const chosen = chooseRows(tables.decisions, settings);
  const rows = chosen.rows.filter((row) => columns.predictions[row] !== UNKNOWN);
  if (rows.length === 0)
    throw new InputError(`${name} has no score or decision in any row to audit. Check the column.`);

  // Leaving out the decisions that have no score, such as refusals by rule, could hide a gap.
  const input = inRows(columns, rows);
  const unscored = countUnscored(input);
  const result = auditScores(unscored > 0 ? { ...input, probabilities: undefined } : input, settings.seed);

  const summary = describeSources(tables, columns);
  if (chosen.part)
    summary.push(
      `Audited the ${counted(chosen.rows.length, `${chosen.part} row`)}; ${option("rows", "all")} takes every row.`,
    );
  const assumedThreshold = result.threshold !== null && settings.threshold === undefined;
  const warnings = warningsOf(result, {
    undecided: chosen.rows.length - rows.length,
    unscored,
    otherDecisions: assumedThreshold && hasOtherDecisions(tables.decisions, columns.predictions),
  });
  const hashes = await hashFiles([data, nodes]);
  signal?.throwIfAborted();
  return { ...result, findings: findingsOf(result), data: { name, summary, warnings }, config, hashes };
}
