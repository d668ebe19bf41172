// The one kind of tensor that changes: a weight, or a statistic kept beside the weights.
import { map, mapInto } from "./map.ts";
import { sameShape, shapeError } from "./shape.ts";
import { recordAssignment } from "./tape.ts";
import { Tensor } from "./tensor.ts";

/** A tensor whose values can change, by an optimiser or by `assign`. Gradients are taken in variables. */
export class Variable extends Tensor {
  /** A frozen variable never changes, so whatever is computed from it may be cached. */
  readonly frozen: boolean;

  constructor(initial: Tensor, { frozen = false } = {}) {
    const copy = map("copy", initial);
    super(initial.shape, initial.device, copy);
    copy.dispose();
    this.frozen = frozen;
  }

  assign(value: Tensor): void {
    if (this.frozen) throw new TypeError("A frozen variable cannot change.");
    if (!sameShape(value.shape, this.shape))
      throw shapeError("assign", "shapes must match", this.shape, value.shape);
    recordAssignment(this, value);
    mapInto(this, "copy", value);
  }
}

/** Whether the tensor is a variable that never changes. */
export function isFrozen(tensor: Tensor): boolean {
  return tensor instanceof Variable && tensor.frozen;
}
