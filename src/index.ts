// The public interface.

export { type AuditOptions, type AuditResult, audit } from "./audit/index.ts";
export {
  type CreateGraphOptions,
  createGraph,
  type DatasetName,
  type Graph,
  type LoadDatasetOptions,
  type LoadGraphOptions,
  loadDataset,
  loadGraph,
  syntheticLending,
} from "./data/index.ts";
export { InputError } from "./errors.ts";
export type { Explanation, Reason } from "./explain/index.ts";
export type { Membership } from "./groups/index.ts";
export type { LoadProgress } from "./io/index.ts";
export { evaluate, type Metrics, type Summary } from "./metrics/index.ts";
export {
  type Context,
  type Decision,
  type DriftOptions,
  type DriftResult,
  drift,
  type Embeddings,
  type EmbedOptions,
  type LoadBackboneOptions,
  loadBackbone,
  loadModel,
  type Model,
  type Predictions,
  type PredictOptions,
  type PretrainedBackbone,
  type ScoredTable,
  type TableSource,
} from "./model/index.ts";
export { formatAudit, formatDrift, formatMethods, type Report } from "./report/index.ts";
export {
  type CompareOptions,
  type Comparison,
  compare,
  comparisonFigures,
  formatComparison,
  loadMethod,
  type PretrainOptions,
  pretrain,
  type RunResult,
  runWorker,
  type SearchOptions,
  type SearchResult,
  search,
  type TrainOptions,
  type TrainResult,
  train,
  type Variant,
  type WorkerOptions,
  writeReport,
} from "./study/index.ts";
export {
  Adapter,
  type Batch,
  backboneOf,
  type DeviceGraph,
  type Diagnostics,
  type Dimensions,
  decisionShift,
  defineMethod,
  type Examination,
  gapPenalty,
  type LabelledRows,
  type Method,
  type Network,
  type Progress,
  type SearchSpace,
  type Settings,
  type Setup,
  type Task,
  taskLoss,
} from "./training/index.ts";
