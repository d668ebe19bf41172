// Saved models and backbones, and scoring with them.
export * from "./backbones/pretrained.ts";
export { pygFields } from "./backbones/pyg-backbone.ts";
export { transfer } from "./backbones/transfer.ts";
export { Context, type Decision } from "./context/context.ts";
export { type DriftOptions, type DriftResult, drift, driftSchema } from "./drift.ts";
export { type Embeddings, type EmbedOptions, embeddingsCsv } from "./embeddings.ts";
export { loadModel, Model, type PredictOptions } from "./model.ts";
export type { ModelState } from "./model-file.ts";
export { predictSchema, scoringSchema, type TableSource } from "./model-input.ts";
export { type Predictions, predictionsOf, type ScoredTable } from "./predictions.ts";
export { predictionsCsv } from "./predictions-csv.ts";
