// The bias and activation that dense and sparse products apply on their way out.
import type { EpilogueArguments } from "./commands.ts";
import type { Device } from "./device.ts";
import { addLeaky, leakyRelu, recordActivation } from "./elementwise.ts";
import { sumToShape } from "./reduce.ts";
import { shapeError } from "./shape.ts";
import { type Input, record } from "./tape.ts";
import type { Tensor } from "./tensor.ts";

/** leakyRelu(product + bias, slope). The default slope, 1, is no activation. */
export interface Epilogue {
  bias?: Tensor;
  slope?: number;
}

export function epilogueArguments(
  { bias, slope = 1 }: Epilogue,
  out: Tensor,
  device: Device,
): EpilogueArguments {
  if (bias && (bias.shape.length !== 1 || bias.size !== out.width)) {
    throw shapeError("bias", "it must be a vector as long as the last axis", bias.shape, out.shape);
  }
  return [bias?.size ?? 0, bias?.on(device) ?? 0, slope];
}

/** Records a product whose kernel has applied the epilogue. The rules are those of the bare product. */
export function recordProduct(out: Tensor, { bias, slope = 1 }: Epilogue, ...inputs: Input[]): Tensor {
  if (bias) inputs.push([bias, (gradient) => sumToShape(gradient, bias.shape), []]);
  return recordActivation(record(out, ...inputs), slope);
}

/** The epilogue as an op of its own, for a product that is at hand already. */
export function applyEpilogue(product: Tensor, { bias, slope = 1 }: Epilogue): Tensor {
  return bias ? addLeaky(product, bias, slope) : leakyRelu(product, slope);
}
