// The public autograd, and what only our own layers need of it.
export { addon, addonWithCudaIfBuilt, type Finding } from "./addon.ts";
export { buildAddon, platformName } from "./builds.ts";
export type { PatternArguments } from "./commands.ts";
export { epilogueArguments, recordProduct } from "./epilogue.ts";
export { defaultThreads, megabytes, spareMemory } from "./machine.ts";
export * from "./public.ts";
export { noteRead } from "./scope.ts";
export { sameShape, shapeError, sizeOf } from "./shape.ts";
export { noGradient } from "./tape.ts";
