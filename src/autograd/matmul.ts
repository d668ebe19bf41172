// Dense products and batched ridge solves.
import { type Epilogue, epilogueArguments, recordProduct } from "./epilogue.ts";
import { inShape } from "./reduce.ts";
import { sameShape, shapeError, sizeOf } from "./shape.ts";
import { noGradient, record } from "./tape.ts";
import { Tensor } from "./tensor.ts";

/** Which operands `matmul` transposes, and a bias and a LeakyReLU slope to apply in the same pass. */
export interface MatmulOptions extends Epilogue {
  transposeA?: boolean;
  transposeB?: boolean;
}

/**
 * The matrix product. Each operand is a matrix whose rows are all its axes but the last. Unless transposed,
 * `a` keeps those axes.
 */
export function matmul(a: Tensor, b: Tensor, options: MatmulOptions = {}): Tensor {
  const { transposeA = false, transposeB = false } = options;
  const aRows = sizeOf(a.shape, 0, a.shape.length - 1);
  const bRows = sizeOf(b.shape, 0, b.shape.length - 1);
  const [m, k] = transposeA ? [a.width, aRows] : [aRows, a.width];
  const [depth, n] = transposeB ? [b.width, bRows] : [bRows, b.width];
  if (k !== depth) throw shapeError("matmul", "the inner lengths must match", a.shape, b.shape);

  const { device } = a;
  const out = Tensor.empty(transposeA ? [m, n] : [...a.shape.slice(0, -1), n], device);
  const epilogue = epilogueArguments(options, out, device);
  device.run(
    "Gemm",
    m,
    n,
    k,
    +transposeA,
    +transposeB,
    a.on(device),
    b.on(device),
    ...epilogue,
    out.on(device),
  );

  const ofA = (gradient: Tensor) =>
    transposeA
      ? matmul(b, gradient, { transposeA: transposeB, transposeB: true })
      : matmul(gradient, b, { transposeB: !transposeB });
  const ofB = (gradient: Tensor) =>
    transposeB
      ? matmul(gradient, a, { transposeA: true, transposeB: transposeA })
      : matmul(a, gradient, { transposeA: !transposeA });
  return recordProduct(
    out,
    options,
    [a, (gradient) => inShape(ofA(gradient), a.shape), [b]],
    [b, (gradient) => inShape(ofB(gradient), b.shape), [a]],
  );
}

/**
 * For each b, with M = I + γ·grams[b], solves M·solutions[b] = rightSides[b] and gives log det M.
 * Grams are symmetric and positive semi-definite. It is for fitted statistics, and has no gradient.
 */
export function ridgeSolve(
  grams: Tensor,
  rightSides: Tensor,
  gamma: number,
): { solutions: Tensor; logDeterminants: Tensor } {
  const [batch, order, width] = rightSides.shape;
  if (rightSides.shape.length !== 3 || !sameShape(grams.shape, [batch, order, order])) {
    throw shapeError(
      "ridgeSolve",
      "shapes must be [batch, n, n] and [batch, n, m]",
      grams.shape,
      rightSides.shape,
    );
  }
  const { device } = grams;
  const solutions = Tensor.empty(rightSides.shape, device);
  const logDeterminants = Tensor.empty([batch], device);
  const inputs = [grams.on(device), rightSides.on(device)] as const;
  device.run(
    "RidgeSolve",
    batch,
    order,
    width,
    gamma,
    ...inputs,
    solutions.on(device),
    logDeterminants.on(device),
  );
  const rules = [grams, rightSides].map((input) => noGradient("ridgeSolve", input));
  return { solutions: record(solutions, ...rules), logDeterminants: record(logDeterminants, ...rules) };
}
