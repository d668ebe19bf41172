// What each library is asked to compute, as plain arrays that can cross to another process.
import type { Csr } from "#lib/sparse/index";
import type { Matrix } from "../support/matrix.ts";
import type { FPromptModel, InfomaxModel } from "../support/models.ts";

/** Entry (i, j) is rowScale[i] · columnScale[j], so a peer need not weigh each edge. Ours does. */
export interface Sparse extends Csr {
  readonly rowScale: Float32Array;
  readonly columnScale: Float32Array;
}

/** A sparse matrix, with the transpose that its gradient needs. */
export interface Operator {
  readonly forward: Sparse;
  readonly backward: Sparse;
}

export interface Inputs {
  gemm: { a: Matrix; b: Matrix; transposeA: boolean };
  spmm: { matrix: Sparse; x: Matrix };
  /** The result is the solutions alone, though the log-determinants are computed too. */
  ridge: { grams: Matrix; rightSides: Matrix; gamma: number };
  /** The result is 0 or 1 for each entry of the graph. Both entries of a link have one `linkOfEntry`. */
  mask: {
    graph: Csr;
    groups: Int32Array;
    keep: number;
    keepAcross: number;
    ends: readonly [Int32Array, Int32Array];
    linkOfEntry: Int32Array;
  };
  softmax: { x: Matrix };
  /** The result is the weights after one more update. */
  adam: { weights: Matrix; gradient: Matrix; learningRate: number };
  /** The result of a step is its loss. */
  infomax: InfomaxModel & { adjacency: Operator };
  fprompt: FPromptModel & { adjacency: Operator; trainRows: Operator };
}

export type Kind = keyof Inputs;

export interface Problem<OfKind extends Kind = Kind> {
  readonly name: string;
  readonly kind: OfKind;
  readonly inputs: Inputs[OfKind];
  /** Our result for each of the first calls, as `digest` gives it. */
  readonly expected: readonly ArrayLike<number>[];
  readonly tolerance: number;
}

/** A library's way with each kind of problem: it prepares what is constant, and returns the work to time. */
export interface Library<Result> {
  readonly prepare: { [OfKind in Kind]: (inputs: Inputs[OfKind]) => () => Result };
  read(result: Result): ArrayLike<number>;
  free(result: Result): void;
  /** Frees what `prepare` made. */
  clear(): void;
}

export function rowOfEachEntry({ rowStart, columns }: Csr): Int32Array {
  const rows = new Int32Array(columns.length);
  for (let row = 0; row < rowStart.length - 1; row++) rows.fill(row, rowStart[row], rowStart[row + 1]);
  return rows;
}

/** Each library draws its own mask, so masks are compared by the share that they keep of each sort of entry. */
function keptShares({ groups, ends, linkOfEntry }: Inputs["mask"], kept: ArrayLike<number>): number[] {
  const [own, within, across] = Array.from({ length: 3 }, () => ({ kept: 0, all: 0 }));
  const verdicts = new Float32Array(ends[0].length);
  linkOfEntry.forEach((link, entry) => {
    verdicts[link] = kept[entry];
  });
  linkOfEntry.forEach((link, entry) => {
    if (kept[entry] !== verdicts[link]) throw new Error("A mask kept a link in one direction only.");
    const [one, other] = [ends[0][link], ends[1][link]];
    const sort = one === other ? own : groups[one] === groups[other] ? within : across;
    sort.kept += kept[entry];
    sort.all++;
  });
  return [own, within, across].map((sort) => sort.kept / sort.all);
}

/** The part of a result on which all libraries must agree. */
export function digest(inputs: Inputs[Kind], result: ArrayLike<number>): ArrayLike<number> {
  return "linkOfEntry" in inputs ? keptShares(inputs, result) : result;
}
