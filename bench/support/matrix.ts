// A tensor on the host, as it is handed to a peer.
import type { Tensor } from "#lib/autograd/index";

export interface Matrix {
  readonly shape: readonly number[];
  /** Row-major. */
  readonly values: Float32Array;
}

export const matrixOf = (tensor: Tensor): Matrix => ({ shape: tensor.shape, values: tensor.toArray() });
