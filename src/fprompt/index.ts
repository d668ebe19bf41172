// FPrompt: prompts, the estimate of groups, the edge mask, the loss and the bound.
export { fprompt } from "./method.ts";
export { LearnablePrompts } from "./prompts.ts";
