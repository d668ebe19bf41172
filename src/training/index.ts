// What a method is written against, and the one loop that trains it.
export { Checks, someOf, stepperOf } from "./batches.ts";
export { DeviceGraph, type GraphArrays } from "./device-graph.ts";
export * from "./execution.ts";
export { fit } from "./fit.ts";
export { decisionShift, gapPenalty } from "./gap-penalty.ts";
export { Adapter, backboneOf } from "./head.ts";
export { diverged, runEpochs, type Watcher, YIELD_INTERVAL_MS } from "./loop.ts";
export { taskLoss } from "./losses.ts";
export * from "./method.ts";
export { profiled, profileField } from "./profile.ts";
export { isSampled, Sampler } from "./sampler.ts";
export { Scorer } from "./scorer.ts";
export * from "./settings.ts";
export { Snapshot } from "./snapshot.ts";
export { type Batch, classSharesOf, createTask, type LabelledRows, type Task, weightsAt } from "./task.ts";
export { arraysOf, checkRoomFor, uploadGraph } from "./upload.ts";
export { chooseAmong, deciding, panelOf, policyOutcome, validate } from "./validation.ts";
