// fprompt/autograd
export { Adam, type AdamSettings, type VariableGroup } from "./adam.ts";
export * from "./composite.ts";
export { type Device, type DeviceOptions, instructionSets, openDevice } from "./device.ts";
export {
  abs,
  add,
  addLeaky,
  binaryCrossEntropy,
  blend,
  divide,
  elu,
  exp,
  greater,
  leakyRelu,
  log,
  maximum,
  minimum,
  multiply,
  negate,
  relu,
  sigmoid,
  sqrt,
  square,
  subtract,
  tanh,
} from "./elementwise.ts";
export { applyEpilogue, type Epilogue } from "./epilogue.ts";
export { interpolate } from "./interpolate.ts";
export { full } from "./map.ts";
export * from "./matmul.ts";
export * from "./nearest.ts";
export * from "./profile.ts";
export { Random } from "./random.ts";
export * from "./rearrange.ts";
export { mean, sum } from "./reduce.ts";
export { replayable } from "./replay.ts";
export { currentDevice, Resource, Scope, scope } from "./scope.ts";
export * from "./selection.ts";
export type { Shape } from "./shape.ts";
export * from "./softmax.ts";
export { sort } from "./sort.ts";
export {
  detach,
  differentiate,
  type Input,
  type Rule,
  record,
  recordJointly,
  withoutGradient,
} from "./tape.ts";
export * from "./tensor.ts";
export * from "./variable.ts";
