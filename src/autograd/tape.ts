// Reverse-mode differentiation. A tape lasts for one synchronous call of `differentiate`.
import { full, map, mapInto } from "./map.ts";
import { noteRead, openScopes, type Resource, Scope, scope } from "./scope.ts";
import { sameShape, shapeError } from "./shape.ts";
import { Tensor } from "./tensor.ts";

/** From the gradient of an op's output to that of one input, or to a tensor that broadcasts to it. */
export type Rule = (gradient: Tensor) => Tensor;

/**
 * An op's input, the rule for its gradient, and the tensors that the rule reads. Without that list, no scope
 * around the op frees anything until the rule has run.
 */
export type Input = readonly [input: Tensor | undefined, rule: Rule, reads?: readonly Resource[]];

type Needed = Input & { 0: Tensor };

interface Step {
  output: Tensor;
  inputs: Needed[];
  /** Kept alive for the rules. */
  held: Resource[];
}

interface Tape {
  variables: readonly Tensor[];
  /** The tensors that depend on a variable. No other gets a gradient. */
  watched: Set<Tensor>;
  steps: Step[];
}

let tape: Tape | undefined;

/** Whether the ops that run now are part of a loss. */
export function isDifferentiating(): boolean {
  return tape !== undefined;
}

function withTape<Result>(next: Tape | undefined, compute: () => Result): Result {
  const outer = tape;
  tape = next;
  try {
    return compute();
  } finally {
    tape = outer;
  }
}

/** Gives `output` as the result of an op whose gradient is that of these rules alone. A custom op needs no more. */
export function record(output: Tensor, ...inputs: Input[]): Tensor {
  if (!tape?.watched.has(output)) return addStep(output, inputs);
  // Other ops computed it, and their gradient must not be added to the rules'.
  const sources = new Set([output]);
  for (const step of tape.steps.toReversed()) {
    if (!sources.has(step.output) || inputs.some(([input]) => input === step.output)) continue;
    for (const [input] of step.inputs) sources.add(input);
  }
  for (const [input] of inputs) if (input) sources.delete(input);
  if (tape.variables.some((variable) => sources.has(variable))) {
    throw new TypeError("record: the output depends on a variable by way of a tensor that has no rule.");
  }
  return addStep(output.detach(), inputs);
}

/** From here on, `target` holds a copy of `value`. */
export function recordAssignment(target: Tensor, value: Tensor): void {
  if (tape?.steps.some(({ held }) => held.includes(target))) {
    throw new TypeError("assign: a gradient still needs the old value. Assign after the step.");
  }
  addStep(target, [[value, (gradient) => gradient, []]]);
}

function addStep(output: Tensor, inputs: readonly Input[]): Tensor {
  for (let i = 0; i < inputs.length; i++) noteRead(inputs[i][0]);
  if (!tape) return output;
  const { watched, steps } = tape;
  const needed = inputs.filter((pair): pair is Needed => pair[0] !== undefined && watched.has(pair[0]));
  if (needed.length === 0 && !watched.has(output)) return output;

  const held: Resource[] = [];
  for (const pair of needed) for (const read of pair[2] ?? openScopes) held.push(read.retain());
  output.varies = true;
  watched.add(output);
  steps.push({ output, inputs: needed, held });
  return output;
}

/** For an input in which an op has no gradient: it throws if the loss needs one. */
export function noGradient(op: string, input: Tensor): Input {
  const refuse = () => {
    throw new TypeError(
      `${op} has no gradient. If its result is meant as a constant, use withoutGradient().`,
    );
  };
  return [input, refuse, []];
}

/** Like `record`, for an op whose gradients all come from one pass. `rule` gives one for each input. */
export function recordJointly(
  output: Tensor,
  inputs: readonly Tensor[],
  rule: (gradient: Tensor) => Tensor[],
): Tensor {
  // Each rule runs in a scope of its own, so the gradients need an owner that outlasts the first.
  const owner = tape && new Scope(output.device);
  let gradients: Tensor[] | undefined;
  const last = inputs.findLastIndex((input) => tape?.watched.has(input));
  const share = (i: number) => (gradient: Tensor) => {
    gradients ??= scope(() => rule(gradient).map((each) => each.detach().moveTo(owner)));
    const own = gradients[i].detach();
    if (i === last) owner?.dispose();
    return own;
  };
  return record(output, ...inputs.map((input, i): Input => [input, share(i)]));
}

/** The same values as a constant: no gradient flows back through it. It shares the memory of `x`. */
export function detach(x: Tensor): Tensor {
  noteRead(x);
  return x.detach();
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
  const recording: Tape = { variables, watched: new Set(variables), steps: [] };
  for (const variable of variables) variable.varies = true;
  const result = scope(() => {
    try {
      const value = withTape(recording, loss);
      if (value.size !== 1) throw shapeError("differentiate", "the loss must be one value", value.shape);
      const gradients = withoutGradient(() => backward(recording, value));
      return { value, gradients: variables.map((variable) => expand(gradients.get(variable), variable)) };
    } finally {
      for (const step of recording.steps) letGo(step);
    }
  }, variables[0]?.device);
  if (tape) {
    // An outer tape has seen none of this.
    const unseen = tape.variables.map((variable) => noGradient("differentiate", variable));
    result.value = result.value.detach();
    for (const output of [result.value, ...result.gradients]) addStep(output, unseen);
  }
  return result;
}

function letGo({ held }: Step): void {
  while (held.length > 0) held.pop()?.release();
}

function backward({ steps }: Tape, loss: Tensor): Map<Tensor, Tensor> {
  const gradients = new Map([[loss, full(loss.shape, 1, loss.device)]]);
  for (const step of steps.reverse()) {
    const { output, inputs } = step;
    if (!gradients.has(output)) continue;
    const gradient = expand(gradients.get(output), output);
    gradients.delete(output);
    for (const { 0: input, 1: rule } of inputs) {
      const earlier = gradients.get(input);
      const total = () => (earlier ? map("add", earlier, rule(gradient)) : owned(rule(gradient)));
      gradients.set(input, scope(total));
      earlier?.dispose();
    }
    // Freed at once, so that the next step reuses memory that is still in cache.
    gradient.dispose();
    letGo(step);
    if (output !== loss && output.isLocal) output.dispose();
  }
  return gradients;
}

/** A rule may return a tensor that others use, which must not be freed with the gradient. */
function owned(gradient: Tensor): Tensor {
  return gradient.isLocal ? gradient : gradient.detach();
}

/** A gradient may wait in a smaller, broadcastable shape until all its parts have been added. */
function expand(gradient: Tensor | undefined, { shape, device }: Tensor): Tensor {
  if (!gradient) return full(shape, 0, device);
  return sameShape(gradient.shape, shape) ? gradient : mapInto(Tensor.empty(shape, device), "copy", gradient);
}
