// Train, compare and search: lists of jobs, and the files that their results make.
export { type CompareOptions, type Comparison, compare, compareSchema } from "./compare.ts";
export * from "./comparison-output.ts";
export type { Variant } from "./entrants.ts";
export type { RunResult } from "./evaluation.ts";
export { loadMethod } from "./method-modules.ts";
export { type PretrainOptions, pretrain, pretrainSchema } from "./pretrain.ts";
export { withOptions, withPretrained } from "./recipe.ts";
export { type SearchOptions, type SearchResult, search, searchSchema } from "./search.ts";
export { needsYardstick, type TrainOptions, type TrainResult, train, trainSchema } from "./train.ts";
export { summaryOf, TRAIN_FILES, trainFiles, trainingReport } from "./train-output.ts";
export { runWorker, type WorkerOptions, workerSchema } from "./worker.ts";
export { auditReport, driftReport, writeReport } from "./write-report.ts";
