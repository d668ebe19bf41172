// An audit as tables: overall, by group, and calibration.

import { findingsOf } from "../audit/index.ts";
import {
  type Audit,
  type AuditedName,
  type GroupAudit,
  type Interval,
  METRIC_TITLES,
  type Rate,
} from "../metrics/index.ts";
import { NO_VALUE, percent } from "../wording.ts";
import { reasonNotes } from "./methods-table.ts";
import { paragraph, type TextTable, toTerminal } from "./table.ts";

export const AUDITED_TITLES: Record<AuditedName, string> = {
  ...METRIC_TITLES,
  fourFifthsRatio: "Four-fifths ratio",
};

export const RATE_TITLES = {
  favourableRate: "Favourable decisions",
  outcomeRate: "Favourable outcomes",
  truePositiveRate: "True positive rate",
  falsePositiveRate: "False positive rate",
  accuracy: "Accuracy",
} as const;

export type RateName = keyof typeof RATE_TITLES;

const range = (interval?: Interval) =>
  interval ? `${percent(interval.low)}–${percent(interval.high)}` : NO_VALUE;
const withRange = (rate: Rate | null) => (rate ? `${percent(rate.value)} (${range(rate)})` : NO_VALUE);

export function overallTable(audit: Audit): TextTable {
  const names = Object.keys(AUDITED_TITLES) as AuditedName[];
  return {
    header: ["Metric", "Percent", "95% interval"],
    rows: names.map((name) => [AUDITED_TITLES[name], percent(audit[name]), range(audit.intervals[name])]),
    notes: reasonNotes(names.map((name) => [AUDITED_TITLES[name], audit.reasons[name]])),
  };
}

export function groupsTable({ groups }: Audit): TextTable {
  const names = (Object.keys(RATE_TITLES) as RateName[]).filter(
    (name) => name === "favourableRate" || groups.some((group) => group[name]),
  );
  const cell = (group: GroupAudit, name: RateName) =>
    group.tooFew && name === "favourableRate" ? "too few to tell" : withRange(group[name]);
  return {
    header: ["Group", "Rows", ...names.map((name) => RATE_TITLES[name])],
    rows: groups.map((group) => [group.name, String(group.rows), ...names.map((name) => cell(group, name))]),
    notes: [
      `Percent, with 95% intervals.${names.length > 1 ? " True and false positives are favourable decisions." : ""}`,
    ],
  };
}

export function calibrationTable({ groups }: Audit): TextTable {
  return {
    header: ["Group", "Predicted", "Observed", "Calibration error"],
    rows: groups.flatMap(({ name, calibration }) =>
      calibration
        ? [
            [
              name,
              percent(calibration.predicted),
              withRange(calibration.observed),
              percent(calibration.error),
            ],
          ]
        : [],
    ),
    notes: ["The mean chance of the favourable outcome, against how often it came."],
  };
}

/** The whole audit, for a terminal. */
export function formatAudit(audit: Audit): string {
  const tables = [overallTable(audit), groupsTable(audit), calibrationTable(audit)].filter(
    ({ rows }) => rows.length > 0,
  );
  return `${[findingsOf(audit).map(paragraph).join("\n"), ...tables.map(toTerminal)].join("\n\n")}\n`;
}
