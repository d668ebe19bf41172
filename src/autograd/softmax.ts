// Softmax over the last axis, alone and fused with its loss.
import { map } from "./map.ts";
import { shapeError, sizeOf } from "./shape.ts";
import { record } from "./tape.ts";
import { type Indices, Tensor } from "./tensor.ts";

/** Turns logits into probabilities, along the last axis. */
export function softmax(x: Tensor): Tensor {
  const { shape, width, device } = x;
  const rows = sizeOf(shape, 0, shape.length - 1);
  const y = Tensor.empty(shape, device);
  device.run("Softmax", rows, width, x.on(device), y.on(device));
  const ofX = (gradient: Tensor) => {
    const out = Tensor.empty(shape, device);
    device.run("SoftmaxGradient", rows, width, gradient.on(device), y.on(device), out.on(device));
    return out;
  };
  return record(y, [x, ofX]);
}

/** The loss of each row of logits, as a column. */
export function crossEntropy(logits: Tensor, targets: Indices): Tensor {
  const { shape, rows, width, device } = logits;
  if (shape.length !== 2 || rows !== targets.length) {
    throw shapeError("crossEntropy", "each row of logits needs one target", shape, [targets.length]);
  }
  const losses = Tensor.empty([rows, 1], device);
  const slopes = Tensor.empty(shape, device);
  device.run(
    "CrossEntropy",
    rows,
    width,
    logits.on(device),
    targets.on(device),
    losses.on(device),
    slopes.on(device),
  );
  return record(losses, [logits, (gradient) => map("multiply", slopes, gradient)]);
}
