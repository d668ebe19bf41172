// Reverse-mode differentiation. A tape lasts for one synchronous call of `differentiate`.
import { full, map, mapInto } from "./map.ts";
import { Scope, scope } from "./scope.ts";
import { sameShape, shapeError } from "./shape.ts";
import { Tensor } from "./tensor.ts";

/** From the gradient of an op's output to that of one input, or to a tensor that broadcasts to it. */
export type Rule = (gradient: Tensor) => Tensor;

export type Input = readonly [input: Tensor | undefined, rule: Rule];

interface Tape {
  /** The tensors that depend on a variable. No other gets a gradient. */
  watched: Set<Tensor>;
  steps: { output: Tensor; inputs: (readonly [Tensor, Rule])[] }[];
}

let tape: Tape | undefined;

function withTape<Result>(next: Tape | undefined, compute: () => Result): Result {
  const outer = tape;
  tape = next;
  try {
    return compute();
  } finally {
    tape = outer;
  }
}

/** Notes that `output` was computed from these inputs. This is all that a custom op needs. */
export function record(output: Tensor, ...inputs: Input[]): Tensor {
  if (!tape) return output;
  const { watched, steps } = tape;
  const needed = inputs.filter(
    (pair): pair is [Tensor, Rule] => pair[0] !== undefined && watched.has(pair[0]),
  );
  if (needed.length > 0) {
    watched.add(output);
    steps.push({ output, inputs: needed });
  }
  return output;
}

/** Like `record`, for an op whose gradients all come from one pass. `rule` gives one for each input. */
export function recordJointly(
  output: Tensor,
  inputs: readonly Tensor[],
  rule: (gradient: Tensor) => Tensor[],
): Tensor {
  if (!tape) return output;
  // Each rule runs in a scope of its own, so the gradients need an owner that outlasts the first.
  const owner = new Scope(output.device);
  const last = inputs.findLastIndex((input) => tape?.watched.has(input));
  const share = (i: number) => (gradient: Tensor) => {
    const own = owner.memo([], () => rule(gradient))[i].detach();
    if (i === last) owner.dispose();
    return own;
  };
  return record(output, ...inputs.map((input, i): Input => [input, share(i)]));
}

/** Computes without recording: nothing that `compute` makes has a gradient. */
export function withoutGradient<Result>(compute: () => Result): Result {
  return withTape(undefined, compute);
}

/** A scalar loss and its gradient in each variable. Everything else that `loss` makes is freed. */
export function differentiate(
  variables: readonly Tensor[],
  loss: () => Tensor,
): { value: Tensor; gradients: Tensor[] } {
  return scope(() => {
    const recording: Tape = { watched: new Set(variables), steps: [] };
    const value = withTape(recording, loss);
    if (value.size !== 1) throw shapeError("differentiate", "the loss must be one value", value.shape);
    const gradients = withoutGradient(() => backward(recording, value));
    return { value, gradients: variables.map((variable) => expand(gradients.get(variable), variable)) };
  }, variables[0]?.device);
}

function backward({ steps }: Tape, loss: Tensor): Map<Tensor, Tensor> {
  const gradients = new Map([[loss, full(loss.shape, 1, loss.device)]]);
  for (const { output, inputs } of steps.reverse()) {
    if (!gradients.has(output)) continue;
    const gradient = expand(gradients.get(output), output);
    for (const [input, rule] of inputs) {
      const earlier = gradients.get(input);
      gradients.set(
        input,
        scope(() => (earlier ? map("add", earlier, rule(gradient)) : rule(gradient).detach())),
      );
      earlier?.dispose();
    }
    // Freed at once, so that the next step reuses memory that is still in cache.
    gradient.dispose();
    if (output !== loss && output.isLocal) output.dispose();
  }
  return gradients;
}

/** A gradient may wait in a smaller, broadcastable shape until all its parts have been added. */
function expand(gradient: Tensor | undefined, { shape, device }: Tensor): Tensor {
  if (!gradient) return full(shape, 0, device);
  return sameShape(gradient.shape, shape) ? gradient : mapInto(Tensor.empty(shape, device), "copy", gradient);
}
