// The public interface.
export { createGraph, type Graph, loadDataset, loadGraph, syntheticLending } from "./data/index.ts";
export { InputError } from "./errors.ts";
export type { Progress } from "./experiment/execution.ts";
export type { Model } from "./experiment/model.ts";
export type { Predictions } from "./experiment/predictions.ts";
export { type TrainOptions, type TrainResult, train } from "./experiment/train.ts";
export * from "./training/index.ts";
