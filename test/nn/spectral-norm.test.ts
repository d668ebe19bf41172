import { expect, test } from "vitest";
import { differentiate, multiply, Random, scope, sum, tensor, Variable } from "../../src/autograd/index.ts";
import { SpectralNorm } from "../../src/nn/index.ts";

const closeTo = (values: number[]) => values.map((value) => expect.closeTo(value, 5));

test("a matrix is divided by its largest singular value, and the gradient passes through that too", () =>
  scope(() => {
    // Its singular values are 4 and 1, and ∂σ/∂W is 1 at the 4 and 0 elsewhere.
    const matrix = new Variable(tensor([0, 4, 1, 0, 0, 0], [3, 2]));
    const bias = new Variable(tensor([5, 6]));
    const spectral = new SpectralNorm([matrix, bias], new Random(0));
    for (let i = 0; i < 10; i++) spectral.apply();
    expect([...matrix.toArray()]).toEqual(closeTo([0, 1, 0.25, 0, 0, 0]));
    expect([...bias.toArray()]).toEqual([5, 6]);

    const { gradients } = differentiate(spectral.trained([matrix]), () => {
      spectral.apply();
      return sum(multiply(matrix, tensor([1, 2, 3, 4, 5, 6], [3, 2])));
    });
    expect([...gradients[0].toArray()]).toEqual(closeTo([1 / 4, -3 / 16, 3 / 4, 1, 5 / 4, 6 / 4]));
  }));
