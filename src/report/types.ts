// The plain results that tables and reports are made from.

import type { Breakdown, WholeAudit } from "../audit/index.ts";
import type { Explanation } from "../explain/index.ts";
import type { Metrics } from "../metrics/index.ts";
import type { DriftResult } from "../model/index.ts";
import type { Limits, PolicyOptions, PolicyOutcome } from "../policy/index.ts";
import type { Fit } from "../training/index.ts";

/** A method's test metrics in each run. Methods that stand together share their splits, run by run. */
export interface MethodRuns {
  readonly name: string;
  readonly runs: readonly Metrics[];
  /** A final model has no test rows. */
  readonly measuredOn?: "test" | "held-out";
  /** The share of approvals that it was set to, as the mean of its runs. */
  readonly share?: number;
  /** In some run, at least. */
  readonly noBetterThanConstant?: boolean;
}

/** A policy as it was stated, and what came of it in the first run. */
export interface PolicyRecord extends PolicyOutcome {
  readonly stated: Partial<PolicyOptions>;
  readonly hasGroups: boolean;
  /** Whether `frontier` starts from an unmitigated model. */
  readonly hasFrontier: boolean;
  readonly noBetterThanConstant: boolean;
  readonly links?: Fit["links"];
}

/** Which of the methods compared meet the limits in every run. */
export interface Standings {
  readonly limits: Limits;
  readonly metBy: readonly string[];
  readonly missedBy: readonly string[];
}

/** What every report records, so that its result can be checked and made again. */
export interface Provenance {
  /** A Graph will do. */
  readonly data: {
    readonly name: string;
    readonly summary: readonly string[];
    readonly warnings: readonly string[];
  };
  /** Sentences that stand before all else. */
  readonly alerts?: readonly string[];
  readonly settings: object;
  /** SHA-256, by what was hashed: `{ data, model }`. */
  readonly hashes?: Readonly<Record<string, string>>;
  /** Sentences to add to the summary. */
  readonly notes?: readonly string[];
}

export interface AuditReport extends Provenance {
  readonly kind: "audit";
  readonly audit: WholeAudit;
}

interface CurvePoint {
  readonly epoch: number;
  /** Null before the first step. */
  readonly loss: number | null;
  readonly validation: Metrics;
}

export interface TrainingReport extends Provenance {
  readonly kind: "training";
  /** Of the first run's test rows. */
  readonly audit: Breakdown;
  readonly policy: PolicyRecord;
  readonly explanation: Explanation;
  /** The model first, then the unmitigated and the constant one. */
  readonly methods: readonly MethodRuns[];
  readonly curves: readonly CurvePoint[];
  /** What a curve's `epoch` counts; by default epochs. */
  readonly curveUnit?: "epoch" | "step";
  /** The epoch whose weights were kept. */
  readonly selectedEpoch?: number;
  /** The share of links within a group. `after` is null when no mask was used. */
  readonly homophily?: { readonly before: number | null; readonly after: number | null };
  /** Further figures, under the names to print. */
  readonly diagnostics?: Readonly<Record<string, number | null>>;
}

/** A method's test metrics at each value of its fairness weight. */
export interface MethodCurve {
  readonly name: string;
  readonly weight: string;
  readonly points: readonly { readonly value: unknown; readonly runs: readonly Metrics[] }[];
}

export interface ComparisonReport extends Provenance {
  readonly kind: "comparison";
  readonly standing?: Standings;
  readonly methods: readonly MethodRuns[];
  /** The method that paired differences are taken from; by default the first. */
  readonly reference?: string;
  readonly curves?: readonly MethodCurve[];
}

export interface Trial {
  /** The options that the search varied. */
  readonly settings: object;
  readonly validation: Metrics;
}

export interface SearchReport extends Provenance {
  readonly kind: "search";
  readonly policy: PolicyRecord;
  /** In words: "the best AUC with both gaps under 3%". */
  readonly rule: string;
  readonly trials: readonly Trial[];
  /** An index into `trials`. */
  readonly chosen: number;
  /** Test metrics: the chosen settings first, then any yardsticks. */
  readonly methods: readonly MethodRuns[];
}

export interface DriftReport extends Provenance {
  readonly kind: "drift";
  readonly drift: DriftResult;
}

/** The plain data that an HTML report is drawn from. */
export type Report = AuditReport | DriftReport | TrainingReport | ComparisonReport | SearchReport;
