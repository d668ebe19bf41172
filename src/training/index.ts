// What a method is written against, and the one loop that trains it.
export { DeviceGraph } from "./device-graph.ts";
export * from "./execution.ts";
export { type CurvePoint, type Fit, fit } from "./fit.ts";
export { decisionShift, gapPenalty } from "./gap-penalty.ts";
export { Adapter, backboneOf } from "./head.ts";
export { runEpochs, type Watcher, YIELD_INTERVAL_MS } from "./loop.ts";
export { taskLoss } from "./losses.ts";
export * from "./method.ts";
export { profiled, profileField } from "./profile.ts";
export { type Blueprint, Scorer } from "./scorer.ts";
export { architectureFields, inputFields, keyOf, type Settings, settingsSchema } from "./settings.ts";
export { type Batch, createTask, type LabelledRows, type Task } from "./task.ts";
export { checkRoomFor, uploadGraph } from "./upload.ts";
