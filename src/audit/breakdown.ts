// The shape of a whole audit: by attribute, by intersection and by stratum.
import { sum } from "../arrays.ts";
import { type Audit, type AuditedName, groupLabel, METRIC_NAMES } from "../metrics/index.ts";
import { quoted } from "../wording.ts";

/** An audit of the groups, which are intersections where there are several attributes. */
export interface Breakdown extends Audit {
  /** Each of several attributes by itself. */
  readonly attributes?: readonly Audit[];
  /** How the threshold was found, if by rank. */
  readonly thresholdRule?: "median" | "top";
}

export interface Stratum extends Breakdown {
  readonly value: string;
  readonly findings: readonly string[];
}

/** With strata, nothing is pooled: the metrics here are null. */
export interface WholeAudit extends Breakdown {
  readonly by?: string;
  readonly strata?: readonly Stratum[];
}

/** "month 3". The values of several columns name them already. */
export const stratumLabel = (by: string, value: string) =>
  by.includes(" & ") && value.includes(" & ") ? value : groupLabel(value, by);

/** One way of grouping the rows, with its name. */
export interface View {
  readonly title: string;
  readonly audit: Breakdown;
}

/** Each attribute, and then their intersections. */
export function viewsOf(whole: Breakdown): View[] {
  const own = (whole.attributes ?? []).map((audit) => ({ title: audit.attribute ?? "group", audit }));
  const title = own.length > 0 ? own.map((view) => view.title).join(" & ") : (whole.attribute ?? "group");
  return [...own, { title, audit: whole }];
}

/** Pooling can hide a gap, as when two models lean opposite ways, or show one that no stratum has. */
export function unpooled(by: string, strata: readonly Stratum[]): WholeAudit {
  const { classes, positive, favourable, weighted, groupsEstimated } = strata[0];
  const names = [...METRIC_NAMES, "fourFifthsRatio"] as const;
  const each = <Value>(value: Value) =>
    Object.fromEntries(names.map((name) => [name, value])) as Record<AuditedName, Value>;
  const total = (count: (stratum: Stratum) => number) => sum(strata.map(count));
  return {
    ...each(null),
    otherOutcomeGap: null,
    noBetterThanConstant: strata.every((stratum) => stratum.noBetterThanConstant),
    reasons: each(`Each value of ${quoted(by)} is audited by itself.`),
    intervals: {},
    rows: total((stratum) => stratum.rows),
    labelledRows: total((stratum) => stratum.labelledRows),
    rowsWithoutGroup: total((stratum) => stratum.rowsWithoutGroup),
    classes,
    positive,
    favourable,
    threshold: null,
    weighted,
    groupsEstimated,
    reference: null,
    groups: [],
    acrossThresholds: [],
    by,
    strata,
  };
}
