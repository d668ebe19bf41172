// What an audit tells of its input: what was read, and what looks wrong.

import { option } from "../errors.ts";
import { type Audit, groupLabel, type Interval } from "../metrics/index.ts";
import { counted, listed, quoted } from "../wording.ts";
import type { AuditColumns } from "./columns.ts";
import type { AuditGrouping } from "./groupings.ts";
import type { AuditSettings } from "./options.ts";
import type { AuditTables } from "./tables.ts";

export function describeSources(
  { decisions, people }: AuditTables,
  columns: AuditColumns,
  settings: AuditSettings,
): string[] {
  const { decided, scored, classNames } = columns;
  const { positiveDecisions } = settings;
  const tables = [...new Set([decisions, people])];
  const scoredClasses = scored.length === 1 ? classNames.slice(1) : classNames;
  const standing = positiveDecisions
    ? `, where ${listed(positiveDecisions)} stand for ${quoted(classNames[1])}`
    : "";
  return [
    ...tables.flatMap(({ name, rowCount, notes }) => [
      `Read ${counted(rowCount, "row")} from ${name}.`,
      ...notes,
    ]),
    ...(decided ? [`Decisions are in column ${quoted(decided.name)}${standing}.`] : []),
    ...scored.map(
      ({ name }, index) => `Column ${quoted(name)} is the score of ${quoted(scoredClasses[index])}.`,
    ),
  ];
}

export const unscoredWarning = (count: number) =>
  `There is no score for ${counted(count, "decision")}, so only decisions are audited. ` +
  `For the scored rows, pass ${option("score")} alone.`;

export const otherDecisionsWarning = (threshold: number) =>
  `These decisions were made from the scores, at ${threshold}, and differ from the table's own. ` +
  `To audit those, add ${option("prediction", "prediction")}.`;

export function directionWarnings({ intervals, positive, classes }: Audit): string[] {
  const worse = (interval?: Interval) => interval !== undefined && interval.high < 1 / 2;
  if (worse(intervals.auc)) {
    return [
      `The scores rank worse than chance. If they are not those of ${quoted(positive)}, name their outcome with ${option("positive")}.`,
    ];
  }
  return classes.length === 2 && worse(intervals.balancedAccuracy)
    ? [`The decisions do worse than chance. Check that the positive ones stand for ${quoted(positive)}.`]
    : [];
}

/** A reference group that was asked for can be too small, or get no favourable decision. */
export function referenceWarnings(audit: Audit, { reference }: AuditGrouping): string[] {
  if (reference === undefined || audit.reference !== null) return [];
  const name = quoted(groupLabel(audit.groups[reference].name, audit.attribute));
  return [`There are no impact ratios against ${name}: too few rows or favourable decisions bear on them.`];
}
