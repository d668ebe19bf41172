// Copies of variables, to go back to.
import { blend, scope, Variable } from "../autograd/index.ts";

export class Snapshot {
  readonly #pairs: (readonly [variable: Variable, copy: Variable])[];

  /** It holds their present values. The open scope owns it. */
  constructor(variables: readonly Variable[]) {
    this.#pairs = variables.map((variable) => [variable, new Variable(variable)]);
  }

  take(): void {
    for (const [variable, copy] of this.#pairs) copy.assign(variable);
  }

  /** Moves each copy this share of the way to its variable, which keeps a moving average. */
  follow(share: number): void {
    for (const [variable, copy] of this.#pairs) copy.assign(blend(copy, variable, share));
  }

  restore(): void {
    for (const [variable, copy] of this.#pairs) variable.assign(copy);
  }

  /** Runs `compute` with the copies' values in the variables, and puts their own back. */
  during<Result>(compute: () => Result): Result {
    return scope(() => {
      const present = new Snapshot(this.#pairs.map(([variable]) => variable));
      this.restore();
      const result = compute();
      present.restore();
      return result;
    }, this.#pairs[0]?.[0].device);
  }
}
