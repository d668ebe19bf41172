// Utility and fairness metrics, on plain arrays.
export { decide, type Evaluation, evaluate } from "./evaluate.ts";
export { MIN_GROUP_SIZE } from "./gaps.ts";
export { edgeHomophily } from "./homophily.ts";
export {
  GAP_NAMES,
  type GapName,
  METRIC_NAMES,
  METRIC_TITLES,
  type MetricName,
  type Metrics,
} from "./names.ts";
export { type Spread, type Summary, summarise } from "./summarise.ts";
