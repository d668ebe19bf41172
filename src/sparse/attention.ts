// Graph attention: scores, softmax and aggregation in one pass, with nothing stored per edge.
import {
  noGradient,
  record,
  recordJointly,
  sameShape,
  shapeError,
  sizeOf,
  Tensor,
} from "../autograd/index.ts";
import type { SparseMatrix } from "./matrix.ts";

/** Entry (i, j) scores leakyRelu(target[i] + source[j], slope). */
export interface AttentionScores {
  /** [columns, 1], or [columns, views, 1]. */
  source: Tensor;
  /** [rows, 1], or [rows, views, 1]. */
  target: Tensor;
  slope?: number;
}

const GAT_SLOPE = 0.2;

/**
 * Σⱼ αᵢⱼ messages[j], with α a softmax of the scores over row i. Each view of the messages attends on its own.
 * An entry counts as many times as its value says, so one of value 0 is absent. An empty row gives zeros.
 */
export function attend(
  matrix: SparseMatrix,
  messages: Tensor,
  { source, target, slope = GAT_SLOPE }: AttentionScores,
): Tensor {
  const { rowCount, columnCount, device } = matrix;
  const scoreShape = (nodes: number) => [nodes, ...messages.shape.slice(1, -1), 1];
  const scoresFit =
    sameShape(source.shape, scoreShape(columnCount)) && sameShape(target.shape, scoreShape(rowCount));
  if (messages.shape.length < 2 || messages.rows !== columnCount || !scoresFit) {
    const rule = `shapes must be [${columnCount}, …, w], [${columnCount}, …, 1] and [${rowCount}, …, 1]`;
    throw shapeError("attend", rule, messages.shape, source.shape, target.shape);
  }
  const out = Tensor.empty(messages.shape.with(0, rowCount), device);
  const tangents = Tensor.empty(out.shape, device);
  const logTotals = Tensor.empty(target.shape, device);
  const argumentsOver = ({ pattern, values }: SparseMatrix) =>
    [
      ...pattern.arguments,
      sizeOf(source.shape, 1),
      messages.width,
      slope,
      values.on(device),
      messages.on(device),
      source.on(device),
      target.on(device),
      out.on(device),
      tangents.on(device),
      logTotals.on(device),
    ] as const;
  device.run("Attention", ...argumentsOver(matrix));

  const inputs = [messages, source, target];
  const attended = recordJointly(out, inputs, (gradient) => {
    const gradients = inputs.map((input) => Tensor.empty(input.shape, device));
    const [ofMessages, ofSource, ofTarget] = gradients.map((each) => each.on(device));
    const shared = argumentsOver(matrix.transposed());
    device.run("AttentionGradient", ...shared, gradient.on(device), ofMessages, ofSource, ofTarget);
    return gradients;
  });
  return record(
    attended,
    [attended, (gradient) => gradient, []],
    noGradient("attend, in the matrix's values,", matrix.values),
  );
}
