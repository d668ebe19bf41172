// fprompt/nn
export * from "./backbone.ts";
export * from "./batch-norm.ts";
export * from "./constant-signal.ts";
export * from "./derived-signals.ts";
export * from "./features.ts";
export * from "./layers/gat.ts";
export * from "./layers/gcn.ts";
export * from "./layers/gin.ts";
export * from "./layers/layer.ts";
export * from "./layers/sage.ts";
export * from "./linear.ts";
export * from "./masked-signal.ts";
export * from "./parameters.ts";
export * from "./signal.ts";
export * from "./spectral-norm.ts";
