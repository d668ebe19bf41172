// What a method is written against.
export { Adapter, backboneOf } from "./adapter.ts";
export type { DeviceGraph } from "./device-graph.ts";
export { decisionShift, gapPenalty } from "./gap-penalty.ts";
export type { Membership } from "./groups/membership.ts";
export { taskLoss } from "./losses.ts";
export * from "./method.ts";
export type { Settings } from "./settings.ts";
export type { LabelledRows, Task } from "./task.ts";
