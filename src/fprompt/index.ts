// FPrompt: prompts, the estimate of groups, the edge mask, the loss and the bound.
export { type Discrepancy, discrepancyOf, spectralNorm } from "./bound.ts";
export { fprompt } from "./method.ts";
export { LearnablePrompts } from "./prompts.ts";
