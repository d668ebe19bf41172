// Audits anyone's scores or decisions, from files or from memory.
import { pickRows, sum, UNKNOWN } from "../arrays.ts";
import type { Attribute, Graph } from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import { pacer } from "../io/index.ts";
import { MIN_GROUP_SIZE } from "../metrics/index.ts";
import { parseOptions } from "../options.ts";
import { hashFiles } from "../storage/index.ts";
import { counted, quoted } from "../wording.ts";
import { type Breakdown, type Stratum, stratumLabel, unpooled, type WholeAudit } from "./breakdown.ts";
import { type AuditColumns, readAuditColumns } from "./columns.ts";
import { hasOtherDecisions, rowsWithoutScore } from "./decisions.ts";
import { findingsOf } from "./findings.ts";
import { type AuditGrouping, type Groupings, groupingsOf, groupsInRows } from "./groupings.ts";
import {
  describeSources,
  directionWarnings,
  otherDecisionsWarning,
  referenceWarnings,
  unscoredWarning,
} from "./notes.ts";
import { type AuditOptions, type AuditSettings, auditSchema } from "./options.ts";
import { decideByRank, isByRank } from "./rank.ts";
import { chooseRows } from "./rows.ts";
import { auditInSteps } from "./scores.ts";
import { checkNotPooled, divided, strataOf } from "./strata.ts";
import { type AuditTables, readAuditTables } from "./tables.ts";

/** What `audit` gives: findings in plain sentences, and the metrics and intervals behind them. */
export interface AuditResult extends WholeAudit {
  /** The result in plain sentences. */
  readonly findings: readonly string[];
  readonly data: Pick<Graph, "name" | "summary" | "warnings">;
  readonly config: object;
  /** SHA-256 of each input file. */
  readonly hashes: Readonly<Record<string, string>>;
}

/** All that was read. */
interface Material {
  readonly tables: AuditTables;
  readonly columns: AuditColumns;
  readonly groupings: Groupings;
  readonly settings: AuditSettings;
}

function decisionsInRows({ columns, settings }: Material, rows: Int32Array) {
  const { classNames, favourable, threshold } = columns;
  const classCount = classNames.length;
  const weights = columns.weights && pickRows(columns.weights, rows);
  const scores = columns.probabilities && pickRows(columns.probabilities, rows, classCount);
  const unscored = scores ? rowsWithoutScore(scores, classCount).length : 0;
  return {
    // Leaving out the decisions that have no score, such as refusals by rule, could hide a gap.
    probabilities: unscored > 0 ? undefined : scores,
    predictions: pickRows(columns.predictions, rows),
    labels: pickRows(columns.labels, rows),
    weights,
    classCount,
    classNames,
    favourable,
    threshold,
    thresholdRule: undefined,
    minGroupShare: settings.minGroupShare,
    warnings: unscored > 0 ? [unscoredWarning(unscored)] : [],
    ...(scores && isByRank(settings) && decideByRank({ probabilities: scores, weights }, settings)),
  };
}

/** Audits some rows of the table of decisions, by each attribute and by their intersections. */
async function auditRows(
  material: Material,
  rows: Int32Array,
): Promise<{ result: Breakdown; warnings: string[] }> {
  const { tables, groupings, settings } = material;
  const { warnings, thresholdRule, ...decisions } = decisionsInRows(material, rows);
  const people = tables.ids && tables.people !== tables.decisions ? pickRows(tables.ids.people, rows) : rows;
  const auditBy = async (grouping: AuditGrouping) => {
    await settings.pause();
    const result = await auditInSteps(
      { ...decisions, ...groupsInRows(grouping, people) },
      settings.seed,
      settings.pause,
    );
    warnings.push(...referenceWarnings(result, grouping));
    return result;
  };
  const attributes = [];
  for (const grouping of groupings.attributes) attributes.push(await auditBy(grouping));
  const whole = await auditBy(groupings.whole);
  return {
    result: {
      ...whole,
      ...(thresholdRule && { thresholdRule }),
      ...(attributes.length > 0 && { attributes }),
    },
    warnings: [...warnings, ...directionWarnings(whole)],
  };
}

async function auditStrata(material: Material, rows: Int32Array, by: Attribute) {
  // The figures of a smaller stratum would describe a few people, and compare no groups.
  const parts = divided(rows, by).filter((part) => part.rows.length >= MIN_GROUP_SIZE);
  const column = quoted(by.column);
  if (parts.length === 0) {
    throw new InputError(
      `No value of column ${column} has ${MIN_GROUP_SIZE} rows to audit. Merge its values, or leave out ${option("by")}.`,
    );
  }
  const missing = rows.length - sum(parts.map((part) => part.rows.length));
  const leftOut = `Left out ${counted(missing, "row")} whose ${column} is empty, or is shared by under ${MIN_GROUP_SIZE}.`;
  const warnings = missing > 0 ? [leftOut] : [];
  const strata: Stratum[] = [];
  for (const { value, rows } of parts) {
    const part = await auditRows(material, rows);
    strata.push({ value, ...part.result, findings: findingsOf(part.result) });
    warnings.push(
      ...part.warnings.map((warning) => `In ${quoted(stratumLabel(by.column, value))}: ${warning}`),
    );
  }
  return { result: unpooled(by.column, strata), warnings };
}

/** Measures how scores or decisions treat groups, with or without true outcomes. */
export async function audit(options: AuditOptions): Promise<AuditResult> {
  const parsed = parseOptions(auditSchema, options);
  const { data, nodes, signal, onProgress, ...config } = parsed;
  const settings = { ...parsed, pause: pacer(parsed) };
  const tables = await readAuditTables(settings);
  const { name } = tables.decisions;
  const strata = strataOf(tables, settings);
  checkNotPooled(tables, strata, settings);
  await settings.pause();
  const columns = await readAuditColumns(tables, settings);
  await settings.pause();
  const material = { tables, columns, groupings: groupingsOf(tables.people, settings), settings };
  await settings.pause();

  const chosen = chooseRows(tables.decisions, settings);
  const decided = chosen.rows.filter((row) => columns.predictions[row] !== UNKNOWN);
  const { weights } = columns;
  const rows = weights ? decided.filter((row) => weights[row] > 0) : decided;
  if (rows.length === 0)
    throw new InputError(`${name} has no score or decision in any row to audit. Check the column.`);
  await settings.pause();
  const { result, warnings } = await (strata
    ? auditStrata(material, rows, strata)
    : auditRows(material, rows));

  const summary = describeSources(tables, columns, settings);
  if (chosen.part)
    summary.push(
      `Audited the ${counted(chosen.rows.length, `${chosen.part} row`)}; ${option("rows", "all")} takes every row.`,
    );
  if (rows.length < decided.length)
    summary.push(`Left out ${counted(decided.length - rows.length, "row")} of weight 0.`);
  if (decided.length < chosen.rows.length)
    warnings.unshift(
      `Left out ${counted(chosen.rows.length - decided.length, "row")} with no score or decision.`,
    );
  const assumed = settings.threshold === undefined ? columns.threshold : undefined;
  if (assumed !== undefined && hasOtherDecisions(tables.decisions, columns.predictions))
    warnings.push(otherDecisionsWarning(assumed));

  const hashes = await hashFiles([data, nodes]);
  signal?.throwIfAborted();
  return { ...result, findings: findingsOf(result), data: { name, summary, warnings }, config, hashes };
}
