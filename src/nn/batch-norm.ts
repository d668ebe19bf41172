// Batch normalisation over rows, as in PyTorch.
import {
  add,
  divide,
  full,
  moments,
  multiply,
  sqrt,
  subtract,
  type Tensor,
  type Variable,
  withoutGradient,
} from "../autograd/index.ts";
import { type Initialiser, type Parameters, zero } from "./parameters.ts";

const EPSILON = 1e-5;

const one: Initialiser = (_, shape) => full(shape, 1);

/** Batch normalisation of each column, with a learned scale and shift. */
export class BatchNorm {
  readonly #scale: Variable;
  readonly #shift: Variable;
  readonly #mean: Variable;
  readonly #variance: Variable;
  readonly #momentum: number;

  /** With a `momentum` of 1, prediction uses the last batch's statistics. */
  constructor(parameters: Parameters, width: number, { momentum = 0.1 } = {}) {
    this.#momentum = momentum;
    this.#scale = parameters.weight("scale", [1, width], one);
    this.#shift = parameters.weight("shift", [1, width], zero);
    this.#mean = parameters.statistic("mean", [1, width]);
    this.#variance = parameters.statistic("variance", [1, width], one);
  }

  /** In training it uses the batch's own statistics, and moves the running ones towards them. */
  forward(x: Tensor, { training = false } = {}): Tensor {
    const { mean, variance } = training ? moments(x) : { mean: this.#mean, variance: this.#variance };
    if (training) {
      this.#moveTowards(this.#mean, mean);
      this.#moveTowards(this.#variance, multiply(variance, x.rows / Math.max(1, x.rows - 1)));
    }
    return add(multiply(subtract(x, mean), divide(this.#scale, sqrt(add(variance, EPSILON)))), this.#shift);
  }

  #moveTowards(running: Variable, value: Tensor): void {
    withoutGradient(() =>
      running.assign(add(multiply(running, 1 - this.#momentum), multiply(value, this.#momentum))),
    );
  }
}
