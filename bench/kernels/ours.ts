// The kernels on our engine, through its public ops.
import { indices, matmul, ridgeSolve, softmax, type Tensor, tensor, zeros } from "#lib/autograd/index";
import { maskEdges, SparseMatrix, spmm } from "#lib/sparse/index";
import type { Matrix } from "../support/matrix.ts";
import { type Library, rowOfEachEntry } from "./problem.ts";

const upload = ({ values, shape }: Matrix) => tensor(values, shape);

/** The steps come from support/models.ts. */
export type Kernels = Omit<Library<Tensor>["prepare"], "infomax" | "fprompt">;

export const KERNELS: Kernels = {
  gemm({ a, b, transposeA }) {
    const [left, right] = [a, b].map(upload);
    return () => matmul(left, right, { transposeA });
  },

  spmm({ matrix, x }) {
    const { rowScale, columnScale, columns } = matrix;
    const weigh = (row: number, entry: number) => rowScale[row] * columnScale[columns[entry]];
    const sparse = SparseMatrix.from(matrix, Float32Array.from(rowOfEachEntry(matrix), weigh));
    const dense = upload(x);
    return () => spmm(sparse, dense);
  },

  ridge({ grams, rightSides, gamma }) {
    const [left, right] = [grams, rightSides].map(upload);
    return () => ridgeSolve(left, right, gamma).solutions;
  },

  mask({ graph, groups, keep, keepAcross }) {
    const adjacency = SparseMatrix.from(graph, new Float32Array(graph.columns.length).fill(1), true);
    const nodeKeys = indices(groups.map((_, node) => node));
    const mask = { key: 1, nodeKeys, groups: indices(groups), keep, keepAcross };
    return () => maskEdges(adjacency, mask).values.detach();
  },

  softmax({ x }) {
    const logits = upload(x);
    return () => softmax(logits);
  },

  // The class would differentiate a loss first, so this is the one command that it then runs.
  adam({ weights, gradient, learningRate }) {
    const trained = upload(weights);
    const { device, shape, size } = trained;
    const state = [upload(gradient), trained, zeros(shape), zeros(shape)].map((each) => each.on(device));
    let step = 0;
    return () => {
      const scalars = [++step, learningRate, 0.9, 0.999, 1e-8, 0] as const;
      device.run("Adam", size, ...scalars, state[0], state[1], state[2], state[3]);
      return trained.detach();
    };
  },
};
