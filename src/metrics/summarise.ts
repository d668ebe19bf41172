// Each metric's mean and spread over several runs.
import { mean, sum } from "../arrays.ts";
import { METRIC_NAMES, type MetricName, type Metrics } from "./names.ts";

export interface Spread {
  readonly mean: number | null;
  /** The sample standard deviation of the runs (divided by n − 1), or 0 for one run. */
  readonly std: number | null;
  /** Why the mean is null, or what it leaves out. */
  readonly reason?: string;
}

/** Each metric's mean and spread over the runs. */
export type Summary = Record<MetricName, Spread>;

function spreadOf(runs: readonly Metrics[], name: MetricName): Spread {
  const values = runs.map((run) => run[name]).filter((value) => value !== null);
  const undefinedRun = runs.find((run) => run[name] === null);
  if (values.length === 0) {
    return { mean: null, std: null, reason: undefinedRun?.reasons[name] ?? "There are no runs." };
  }
  const centre = mean(values);
  const squares = sum(values.map((value) => (value - centre) ** 2));
  const spread = { mean: centre, std: Math.sqrt(squares / Math.max(1, values.length - 1)) };
  const reason = undefinedRun
    ? `Defined in ${values.length} of ${runs.length} runs. ${undefinedRun.reasons[name]}`
    : runs.find((run) => run.reasons[name])?.reasons[name];
  return reason ? { ...spread, reason } : spread;
}

export function summarise(runs: readonly Metrics[]): Summary {
  return Object.fromEntries(METRIC_NAMES.map((name) => [name, spreadOf(runs, name)])) as Summary;
}
