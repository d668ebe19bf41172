// The public interface.
export {
  type CreateGraphOptions,
  createGraph,
  type DatasetName,
  type Graph,
  type LoadDatasetOptions,
  type LoadGraphOptions,
  type LoadProgress,
  loadDataset,
  loadGraph,
  syntheticLending,
} from "./data/index.ts";
export { InputError } from "./errors.ts";
export { type AuditResult, audit } from "./experiment/audit/audit.ts";
export type { AuditOptions } from "./experiment/audit/options.ts";
export { type PretrainOptions, pretrain } from "./experiment/backbones/pretrain.ts";
export {
  type Embeddings,
  type LoadBackboneOptions,
  loadBackbone,
  type PretrainedBackbone,
} from "./experiment/backbones/pretrained.ts";
export { type CompareOptions, type Comparison, compare } from "./experiment/compare/compare.ts";
export type { Variant } from "./experiment/compare/entrants.ts";
export { formatComparison } from "./experiment/compare/output.ts";
export { type SearchOptions, type SearchResult, search } from "./experiment/compare/search.ts";
export type { Context, Decision } from "./experiment/context/context.ts";
export type { RunResult } from "./experiment/evaluation.ts";
export type { Progress } from "./experiment/execution.ts";
export { loadModel, type Model, type PredictOptions } from "./experiment/model/model.ts";
export type { TableSource } from "./experiment/model/model-input.ts";
export type { Predictions, ScoredTable } from "./experiment/model/predictions.ts";
export { type TrainOptions, type TrainResult, train } from "./experiment/train.ts";
export { writeReport } from "./experiment/write-report.ts";
export { evaluate, type Metrics, type Summary } from "./metrics/index.ts";
export { formatAudit, formatMethods, type Report } from "./report/index.ts";
export * from "./training/index.ts";
