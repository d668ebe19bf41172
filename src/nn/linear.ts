// Dense layers.
import { matmul, type Tensor, type Variable } from "../autograd/index.ts";
import { type Parameters, uniform } from "./parameters.ts";
import { Signal } from "./signal.ts";

/** The slope of LeakyReLU wherever a method does not name its own. */
export const LEAKY_SLOPE = 0.01;

/** xW + b, initialised as in PyTorch. */
export class Linear {
  readonly weight: Variable;
  readonly bias: Variable;

  constructor(parameters: Parameters, inputs: number, outputs: number) {
    const initialise = uniform(1 / Math.sqrt(inputs));
    this.weight = parameters.weight("weight", [inputs, outputs], initialise);
    this.bias = parameters.weight("bias", [outputs], initialise);
  }

  /** With a `slope`, LeakyReLU follows in the same pass. */
  forward(x: Tensor | Signal, slope = 1): Tensor {
    const epilogue = { bias: this.bias, slope };
    return x instanceof Signal ? x.project(this.weight, epilogue) : matmul(x, this.weight, epilogue);
  }
}

/** Linear layers between the given widths, with LeakyReLU between them. */
export class Mlp {
  readonly layers: Linear[];
  readonly #slope: number;

  constructor(parameters: Parameters, widths: readonly number[], slope = LEAKY_SLOPE) {
    this.layers = widths.slice(1).map((outputs, i) => new Linear(parameters.at(i), widths[i], outputs));
    this.#slope = slope;
  }

  forward(x: Tensor | Signal): Tensor {
    const [first, ...rest] = this.layers;
    const slopeAfter = (layer: Linear) => (layer === this.layers.at(-1) ? 1 : this.#slope);
    return rest.reduce(
      (hidden, layer) => layer.forward(hidden, slopeAfter(layer)),
      first.forward(x, slopeAfter(first)),
    );
  }
}
