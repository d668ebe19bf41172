// Element-wise ops. Operands broadcast as in NumPy.
import type { Formula } from "./commands.ts";
import { map } from "./map.ts";
import { sumToShape } from "./reduce.ts";
import { noteRead } from "./scope.ts";
import { type Input, type Rule, record } from "./tape.ts";
import type { Tensor } from "./tensor.ts";

const unchanged: Rule = (gradient) => gradient;

function broadcastInput(input: Tensor, rule: Rule, reads: Tensor[]): Input {
  return [input, (gradient) => sumToShape(rule(gradient), input.shape), reads];
}

const summand = (input: Tensor) => broadcastInput(input, unchanged, []);

/** An op whose derivative is easiest in terms of its output. */
function fromOutput(formula: Formula, gradientFormula: Formula, x: Tensor, scalar = 0): Tensor {
  const y = map(formula, x, x, scalar);
  return record(y, [x, (gradient) => map(gradientFormula, gradient, y, scalar), [y]]);
}

/** a + b. Shapes broadcast as in NumPy. */
export function add(a: Tensor, b: Tensor | number): Tensor {
  if (typeof b === "number") return record(map("shift", a, a, b), [a, unchanged, []]);
  return record(map("add", a, b), summand(a), summand(b));
}

/** a − b. Shapes broadcast as in NumPy. */
export function subtract(a: Tensor, b: Tensor): Tensor {
  return record(map("subtract", a, b), summand(a), broadcastInput(b, negate, []));
}

/** a × b, element by element. Shapes broadcast as in NumPy. */
export function multiply(a: Tensor, b: Tensor | number): Tensor {
  if (typeof b === "number")
    return record(map("scale", a, a, b), [a, (gradient) => multiply(gradient, b), []]);
  return record(
    map("multiply", a, b),
    broadcastInput(a, (gradient) => multiply(gradient, b), [b]),
    broadcastInput(b, (gradient) => multiply(gradient, a), [a]),
  );
}

/** a / b, element by element. Shapes broadcast as in NumPy. */
export function divide(a: Tensor, b: Tensor): Tensor {
  const y = map("divide", a, b);
  const ofDivisor: Rule = (gradient) => negate(divide(sumToShape(multiply(gradient, y), b.shape), b));
  return record(
    y,
    broadcastInput(a, (gradient) => divide(gradient, b), [b]),
    [b, ofDivisor, [b, y]],
  );
}

/** a + (b − a) × share: a step from a towards b, as in a moving average. */
export function blend(a: Tensor, b: Tensor, share: number): Tensor {
  return record(
    map("blend", a, b, share),
    broadcastInput(a, (gradient) => multiply(gradient, 1 - share), []),
    broadcastInput(b, (gradient) => multiply(gradient, share), []),
  );
}

/** An op that gives `b` where `takesB` is 1, and `a` elsewhere. */
function eitherOf(formula: Formula, a: Tensor, b: Tensor, takesB: () => Tensor): Tensor {
  const throughB: Rule = (gradient) => multiply(gradient, takesB());
  const throughA: Rule = (gradient) => subtract(gradient, throughB(gradient));
  return record(map(formula, a, b), broadcastInput(a, throughA, [a, b]), broadcastInput(b, throughB, [a, b]));
}

/** The larger of each pair of values, with broadcasting. In a tie, the gradient goes to `a`. */
export function maximum(a: Tensor, b: Tensor): Tensor {
  return eitherOf("maximum", a, b, () => greater(b, a));
}

/** The smaller of each pair of values, with broadcasting. In a tie, the gradient goes to `a`. */
export function minimum(a: Tensor, b: Tensor): Tensor {
  return eitherOf("minimum", a, b, () => greater(a, b));
}

/** 1 where a > b, else 0. Its gradient is 0. */
export function greater(a: Tensor, b: Tensor): Tensor {
  for (const operand of [a, b]) noteRead(operand);
  return map("greater", a, b);
}

/** −x, for each element. */
export function negate(x: Tensor): Tensor {
  return multiply(x, -1);
}

/** x², for each element. */
export function square(x: Tensor): Tensor {
  return record(map("multiply", x, x), [x, (gradient) => multiply(multiply(gradient, x), 2), [x]]);
}

/** The absolute value of each element. */
export function abs(x: Tensor): Tensor {
  return record(map("abs", x), [x, (gradient) => map("absGradient", gradient, x), [x]]);
}

/** The square root of each element. */
export function sqrt(x: Tensor): Tensor {
  const y = map("sqrt", x);
  return record(y, [x, (gradient) => divide(multiply(gradient, 0.5), y)]);
}

/** eˣ, for each element. */
export function exp(x: Tensor): Tensor {
  return fromOutput("exp", "multiply", x);
}

/** The natural logarithm of each element. */
export function log(x: Tensor): Tensor {
  return record(map("log", x), [x, (gradient) => divide(gradient, x), [x]]);
}

/** 1 / (1 + e⁻ˣ), for each element. */
export function sigmoid(x: Tensor): Tensor {
  return fromOutput("sigmoid", "sigmoidGradient", x);
}

/** The hyperbolic tangent of each element. */
export function tanh(x: Tensor): Tensor {
  return fromOutput("tanh", "tanhGradient", x);
}

/** x where it is positive, and eˣ − 1 elsewhere. */
export function elu(x: Tensor): Tensor {
  return fromOutput("elu", "eluGradient", x);
}

/** max(x, 0). Its gradient at 0 is 0. */
export function relu(x: Tensor): Tensor {
  return fromOutput("relu", "leakyGradient", x);
}

/** x where it is positive, and slope·x elsewhere. The slope must not be negative. */
export function leakyRelu(x: Tensor, slope: number): Tensor {
  return slope === 1 ? x : fromOutput("leaky", "leakyGradient", x, slope);
}

/** Puts on the tape a LeakyReLU that a kernel has already applied to `fused`. */
export function recordActivation(fused: Tensor, slope: number): Tensor {
  if (slope === 1) return fused;
  return record(fused.detach(), [fused, (gradient) => map("leakyGradient", gradient, fused, slope), [fused]]);
}

/** leakyRelu(a + b), in one pass. */
export function addLeaky(a: Tensor, b: Tensor, slope: number): Tensor {
  const fused = map("addLeaky", a, b, slope);
  return recordActivation(record(fused, summand(a), summand(b)), slope);
}

/** The loss of each logit against a target in [0, 1]. */
export function binaryCrossEntropy(logits: Tensor, targets: Tensor): Tensor {
  return record(
    map("binaryCrossEntropy", logits, targets),
    broadcastInput(
      logits,
      (gradient) => multiply(gradient, map("binaryCrossEntropySlope", logits, targets)),
      [logits, targets],
    ),
    broadcastInput(targets, (gradient) => negate(multiply(gradient, logits)), [logits]),
  );
}
