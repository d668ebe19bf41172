// Spectral normalisation (Miyato et al. 2018) of any module's matrices, from outside the module.
import {
  divide,
  matmul,
  multiply,
  type Random,
  sum,
  unitLength,
  Variable,
  withoutGradient,
} from "../autograd/index.ts";

const isMatrix = ({ shape }: Variable) => shape.length === 2 && shape[0] > 1;

/** The optimiser trains a raw matrix W, and the module's own variable holds W/σ(W), ready for prediction. */
export class SpectralNorm {
  readonly #matrices: Map<Variable, { raw: Variable; left: Variable }>;

  /** Biases and scales among the `variables` are left as they are. */
  constructor(variables: readonly Variable[], random: Random) {
    const stateOf = (matrix: Variable) => ({
      raw: new Variable(matrix),
      left: new Variable(random.normal([1, matrix.rows])),
    });
    this.#matrices = new Map(variables.filter(isMatrix).map((matrix) => [matrix, stateOf(matrix)]));
  }

  /** What to hand an optimiser in place of these variables. */
  trained(variables: readonly Variable[]): Variable[] {
    return variables.map((variable) => this.#matrices.get(variable)?.raw ?? variable);
  }

  /** Call it first in a loss. It takes one step of power iteration towards each largest singular value σ. */
  apply(): void {
    for (const [matrix, { raw, left }] of this.#matrices) {
      const right = withoutGradient(() => unitLength(matmul(left, raw)));
      const image = matmul(right, raw, { transposeB: true });
      left.assign(withoutGradient(() => unitLength(image)));
      matrix.assign(divide(raw, sum(multiply(left, image))));
    }
  }
}
