// An audit as tables: overall, by group, by stratum, and calibration.
import {
  type Breakdown,
  findingsOf,
  groupFindings,
  stratumLabel,
  type View,
  viewsOf,
  type WholeAudit,
} from "../audit/index.ts";
import {
  type Audit,
  type AuditedName,
  type Estimate,
  type Interval,
  METRIC_TITLES,
  MIN_GROUP_SIZE,
} from "../metrics/index.ts";
import { NO_VALUE, percent, quoted } from "../wording.ts";
import { reasonNotes } from "./methods-table.ts";
import { paragraph, type TextTable, toTerminal } from "./table.ts";

export const AUDITED_TITLES: Record<AuditedName, string> = {
  ...METRIC_TITLES,
  fourFifthsRatio: "Four-fifths ratio",
};

export const OUTCOME_RATE_TITLES = {
  outcomeRate: "Favourable outcomes",
  truePositiveRate: "True positive rate",
  falsePositiveRate: "False positive rate",
  accuracy: "Accuracy",
} as const;

type OutcomeRateName = keyof typeof OUTCOME_RATE_TITLES;

const range = (interval?: Interval) =>
  interval ? `${percent(interval.low)}–${percent(interval.high)}` : NO_VALUE;
const withRange = (estimate?: Estimate | null) =>
  estimate ? `${percent(estimate.value)} (${range(estimate)})` : NO_VALUE;

export function estimateOf(audit: Audit, name: AuditedName): Estimate | undefined {
  const [value, interval] = [audit[name], audit.intervals[name]];
  return value === null || !interval ? undefined : { value, ...interval };
}

export function overallTable(audit: Audit): TextTable {
  const all = Object.keys(AUDITED_TITLES) as AuditedName[];
  const names = all.filter((name) => audit.labelledRows > 0 || audit[name] !== null);
  return {
    header: ["Metric", "Percent", "95% interval"],
    rows: names.map((name) => [AUDITED_TITLES[name], percent(audit[name]), range(audit.intervals[name])]),
    notes: reasonNotes(names.map((name) => [AUDITED_TITLES[name], audit.reasons[name]])),
  };
}

/** Under a heading that names the columns, "sex F & age 30" needs only "F & 30". */
function rowName({ attributes = [] }: Breakdown, name: string): string {
  return attributes.reduce(
    (rest, { attribute }, index) =>
      index === 0 ? rest.replace(`${attribute} `, "") : rest.replace(` & ${attribute} `, " & "),
    name,
  );
}

/** The share of favourable decisions goes by another name when those are the scores above the median. */
export const selectionTitle = ({ thresholdRule, positive, favourable }: Breakdown) =>
  thresholdRule === "median" && positive === favourable ? "Scoring rate" : "Selection rate";

export function impactTable({ title, audit }: View, whole: Breakdown): TextTable {
  const { groups, reference, rowsWithoutGroup, weighted, groupsEstimated } = audit;
  const rows = groups.map(({ name, rows, tooFew, leftOut, favourableRate, impactRatio }) => [
    rowName(audit, name),
    String(rows),
    favourableRate ? String(Math.round(favourableRate.value * favourableRate.of)) : NO_VALUE,
    tooFew ? "too few to tell" : withRange(favourableRate),
    leftOut ? "left out" : name === reference ? "100.0 (reference)" : withRange(impactRatio),
  ]);
  const selected = `Selected${weighted ? ", by weight" : groupsEstimated ? ", estimated" : ""}`;
  return {
    header: [
      title,
      groupsEstimated ? "Expected rows" : "Rows",
      selected,
      selectionTitle(whole),
      "Impact ratio",
    ],
    rows: [...rows, ["(not known)", String(rowsWithoutGroup), NO_VALUE, NO_VALUE, NO_VALUE]],
    notes: [
      `Percent, with 95% intervals. Selected means given ${quoted(audit.favourable)}; the impact ratio is a group's rate over the reference group's.`,
    ],
  };
}

export function outcomesTable({ title, audit }: View): TextTable {
  const names = Object.keys(OUTCOME_RATE_TITLES) as OutcomeRateName[];
  return {
    header: [title, ...names.map((name) => OUTCOME_RATE_TITLES[name])],
    rows: audit.groups
      .filter((group) => group.outcomeRate)
      .map((group) => [rowName(audit, group.name), ...names.map((name) => withRange(group[name]))]),
    notes: [`A positive is ${quoted(audit.positive)}. A rate of under ${MIN_GROUP_SIZE} rows is not shown.`],
  };
}

export function calibrationTable({ title, audit }: View): TextTable {
  const rows = audit.groups.flatMap(({ name, calibration }) => {
    if (!calibration) return [];
    const { predicted, observed, error } = calibration;
    return [[rowName(audit, name), percent(predicted), withRange(observed), percent(error)]];
  });
  return {
    header: [title, "Predicted", "Observed", "Calibration error"],
    rows,
    notes: ["The mean chance of the favourable outcome, against how often it came."],
  };
}

/** The gaps of several audits side by side: of each attribute, or of each stratum. */
export function gapsTable(heading: string, views: readonly View[]): TextTable {
  const all = ["statisticalParity", "fourFifthsRatio", "equalOpportunity", "balancedAccuracy"] as const;
  const names = all.filter((name) => views.some(({ audit }) => audit[name] !== null));
  return {
    header: [heading, "Rows", ...names.map((name) => AUDITED_TITLES[name])],
    rows: views.map(({ title, audit }) => [
      title,
      String(audit.rows),
      ...names.map((name) => withRange(estimateOf(audit, name))),
    ]),
    notes: ["Percent, with 95% intervals."],
  };
}

/** For each way of grouping the rows, its audit in every stratum. */
export function viewsByStratum({ by = "", strata = [] }: WholeAudit) {
  return viewsOf(strata[0]).map(({ title }, index) => ({
    title,
    views: strata.map((stratum) => ({
      title: stratumLabel(by, stratum.value),
      audit: viewsOf(stratum)[index].audit,
    })),
  }));
}

const filled = (tables: readonly TextTable[]) => tables.filter(({ rows }) => rows.length > 0).map(toTerminal);

function blocksOf(whole: WholeAudit): string[] {
  const findings = findingsOf(whole).map(paragraph).join("\n");
  if (whole.strata) {
    return [
      findings,
      ...filled(viewsByStratum(whole).map(({ title, views }) => gapsTable(`By ${title}`, views))),
      ...whole.strata.flatMap((stratum) => [
        paragraph(`━━ ${stratumLabel(whole.by ?? "", stratum.value)}`),
        ...blocksOf(stratum),
      ]),
    ];
  }
  const byGroup = viewsOf(whole).flatMap((view) => [
    ...(whole.attributes
      ? [[`── By ${view.title}`, ...groupFindings(view.audit)].map(paragraph).join("\n")]
      : []),
    ...filled([impactTable(view, whole), outcomesTable(view), calibrationTable(view)]),
  ]);
  const overall = toTerminal(overallTable(whole));
  // Its gaps are those of the intersections, which come last.
  return whole.attributes ? [findings, ...byGroup, overall] : [findings, overall, ...byGroup];
}

/** The whole audit, for a terminal. */
export const formatAudit = (whole: WholeAudit) => `${blocksOf(whole).join("\n\n")}\n`;
