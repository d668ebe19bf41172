// Records a step once, and from then on replays it natively: with no tape, no allocation and fused passes.
import type { Device } from "./device.ts";
import { mapInto } from "./map.ts";
import { Recorder, recorder } from "./recorder.ts";
import { Scope, scope } from "./scope.ts";
import { sameShape } from "./shape.ts";
import { isDifferentiating } from "./tape.ts";
import { Indices, Tensor } from "./tensor.ts";
import { Variable } from "./variable.ts";

/** An arena stays reserved between calls, and a step that needs a larger one has little to gain. */
const MOST_ARENA_BYTES = 256 * 2 ** 20;

/** A recording is tried again after a call that filled a cache, but not for ever. */
const ATTEMPTS = 3;

/** Such as a full batch and a last, shorter one. */
const MOST_VARIANTS = 4;

type Input = Tensor | Indices;

/** A variable is no input: the step may change it, so it counts as itself. */
function isInput(given: unknown): given is Input {
  return given instanceof Indices || (given instanceof Tensor && !(given instanceof Variable));
}

function emptyLike(input: Input, device: Device): Input {
  return input instanceof Tensor ? Tensor.empty(input.shape, device) : new Indices(input.length, device);
}

function isAlike(one: unknown, other: unknown): boolean {
  if (!isInput(one) || !isInput(other)) return one === other;
  if (one instanceof Tensor) return other instanceof Tensor && sameShape(one.shape, other.shape);
  return other instanceof Indices && one.length === other.length;
}

function copy<Target extends Input>(from: Input, to: Target): Target {
  to.device.copy(from.on(to.device), to.on(to.device));
  return to;
}

/** One call of a step, on copies of its inputs that later calls overwrite. */
class Recording extends Scope {
  private readonly slots: unknown[];
  private result: Tensor | undefined;
  private handle = 0;
  private readonly notes = new Recorder(this.device);
  private counters = new Float64Array();

  constructor(args: readonly unknown[]) {
    super();
    this.slots = this.run(() =>
      args.map((given) => (isInput(given) ? emptyLike(given, this.device) : given)),
    );
  }

  /** False if the step could not be recorded, or if something that it read has been freed, or is no longer constant. */
  get isPlayable(): boolean {
    return (
      this.handle !== 0 &&
      this.device.isIntact(this.handle) &&
      this.notes.conditions.every((holds) => holds())
    );
  }

  /** Runs the step eagerly, and keeps a recording if it can. */
  capture(step: (...args: unknown[]) => Tensor, args: readonly unknown[], like: Tensor): Tensor {
    const result = this.run(() => Tensor.empty(like.shape, this.device));
    const { notes } = this;
    this.load(args);
    const misfit = notes.during(() =>
      scope(() => {
        const value = step(...this.slots);
        if (!sameShape(value.shape, result.shape)) return value;
        mapInto(result, "copy", value);
      }),
    );
    if (misfit) return misfit;
    if (notes.isComplete) this.handle = this.device.record(notes, MOST_ARENA_BYTES);
    this.result = result;
    this.counters = Float64Array.from(notes.counters);
    return this.output(result);
  }

  play(args: readonly unknown[]): Tensor {
    this.load(args);
    for (const { counter, places } of this.notes.draws) {
      const value = counter.next();
      for (const place of places) this.counters[place] = value;
    }
    this.device.replay(this.handle, this.counters);
    return this.output(this.result as Tensor);
  }

  private load(args: readonly unknown[]): void {
    for (const [i, given] of args.entries()) if (isInput(given)) copy(given, this.slots[i] as Input);
  }

  private output(result: Tensor): Tensor {
    return copy(result, Tensor.empty(result.shape, this.device));
  }

  protected override free(): void {
    if (this.handle !== 0) this.device.discard(this.handle);
    super.free();
  }
}

/** The calls whose arguments are alike. */
interface Variant {
  readonly args: readonly unknown[];
  /** What the first call gave. Only its shape is read. */
  readonly like: Tensor;
  attempts: number;
  recording?: Recording;
}

/**
 * Makes a training step faster, with the same results to the bit. After its first calls, `step` itself no longer
 * runs: the ops that it ran are replayed, on each call's tensors and indices, with new random draws.
 *
 * So `step` must run the same ops every time, whatever the host's state: it may not count its calls, or read a
 * variable of JavaScript's that changes. Pass such a value as an argument: a call is replayed only from one whose
 * tensors had the same shapes and whose other arguments were identical. A step that copies to or from the host
 * always runs eagerly. The open scope owns the recordings.
 */
export function replayable<Args extends unknown[]>(
  step: (...args: Args) => Tensor,
): (...args: Args) => Tensor {
  const owner = new Scope();
  const { device } = owner;
  const variants: Variant[] = [];
  const eagerly = (args: Args) => scope(() => step(...args), device);

  function meet(args: Args): Tensor {
    const like = eagerly(args);
    if (variants.push({ args, like, attempts: 0 }) > MOST_VARIANTS) variants.shift()?.recording?.dispose();
    return like;
  }

  return (...args) => {
    // A profile, a tape and another recording each need to see the ops.
    if (device.listener || isDifferentiating() || recorder || owner.disposed) return eagerly(args);
    const variant = variants.find(
      (known) => known.args.length === args.length && known.args.every((own, i) => isAlike(own, args[i])),
    );
    if (!variant) return meet(args);
    if (variant.recording?.isPlayable) {
      variant.attempts = 0;
      return variant.recording.play(args);
    }
    variant.recording?.dispose();
    variant.recording = undefined;
    if (variant.attempts++ >= ATTEMPTS) return eagerly(args);
    const recording = owner.run(() => new Recording(args));
    variant.recording = recording;
    return scope(() => recording.capture(step as (...args: unknown[]) => Tensor, args, variant.like), device);
  };
}
