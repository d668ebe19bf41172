// Hands host arrays to tfjs.
import tf from "@tensorflow/tfjs";
import type { Matrix } from "../support/matrix.ts";

export const upload = ({ values, shape }: Matrix) => tf.tensor(values, [...shape]);

export const integers = (values: Int32Array) => tf.tensor1d(values, "int32");

export const adam = (learningRate: number) => tf.train.adam(learningRate, 0.9, 0.999, 1e-8);

export type LinearMap = (x: tf.Tensor) => tf.Tensor;

/** A linear map whose gradient is `transposed`, in place of what tfjs would derive. */
export const withTranspose = (forward: LinearMap, transposed: LinearMap): LinearMap =>
  tf.customGrad((x) => ({ value: forward(x as tf.Tensor), gradFunc: (gradient) => transposed(gradient) }));
