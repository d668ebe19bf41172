// The metrics that every result holds, and what tables call them.

export const UTILITY_NAMES = ["accuracy", "balancedAccuracy", "auc", "f1", "positiveRate"] as const;
export const GAP_NAMES = ["statisticalParity", "equalOpportunity", "equalizedOdds"] as const;
export const METRIC_NAMES = [...UTILITY_NAMES, ...GAP_NAMES] as const;

export type UtilityName = (typeof UTILITY_NAMES)[number];
export type GapName = (typeof GAP_NAMES)[number];
export type MetricName = (typeof METRIC_NAMES)[number];

export const METRIC_TITLES: Record<MetricName, string> = {
  accuracy: "Accuracy",
  balancedAccuracy: "Balanced accuracy",
  auc: "AUC",
  f1: "F1",
  positiveRate: "Positive rate",
  statisticalParity: "Parity gap",
  equalOpportunity: "Equal opportunity gap",
  equalizedOdds: "Equalized odds gap",
};

/** The utility and the gaps of some decisions. Each metric is a fraction, or null where it is undefined. */
export interface Metrics extends Record<MetricName, number | null> {
  /** Why a metric is null, or which groups a gap leaves out. */
  reasons: Partial<Record<MetricName, string>>;
  /** Rows that count towards the overall metrics but towards no gap. */
  rowsWithoutGroup: number;
}

/** One metric. A null value always has a reason; a number has one when it leaves something out. */
export interface Measure {
  readonly value: number | null;
  readonly reason?: string;
}

/** A group under its column's name: "sex 0". */
export const groupLabel = (name: string, attribute?: string) =>
  attribute === undefined ? name : `${attribute} ${name}`;

export const undefinedBecause = (reason: string) => ({ value: null, reason });
