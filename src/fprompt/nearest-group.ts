// Estimates each node's group from its features alone, by one ridge solve per group.
import {
  concatenate,
  matmul,
  type Selection,
  scope,
  slice,
  squaredNorm,
  type Tensor,
  tensor,
  unstack,
  type Variable,
} from "../autograd/index.ts";
import { fitGaussians, gaussianDistances, mostTellingColumns, pickColumns } from "../groups/index.ts";
import type { Parameters, Signal } from "../nn/index.ts";

/**
 * "residual" is the paper's Eq. 12: the norm of M⁻¹x, with M = I + γXₖᵀXₖ. It leans on the sensitive column,
 * and is at chance without it. "gaussian" is γdᵀM⁻¹d + log det M, with d = x − μₖ and M = I + γΣₖ.
 */
export type EstimateKind = "gaussian" | "residual";

/**
 * Of a wider table, the estimate reads the columns that differ most between groups. The solve is cubic in
 * their number, and a covariance of many columns is mostly noise.
 */
const MOST_COLUMNS = { gaussian: 64, residual: 384 } satisfies Record<EstimateKind, number>;

/** Nodes are scored in blocks, so that no temporary is as large as the table. */
const BLOCK_ROWS = 16_384;

export class NearestGroup {
  readonly #kind: EstimateKind;
  readonly #gamma: number;
  readonly #columns: Variable | undefined;
  readonly #centres: Variable;
  readonly #inverses: Variable;
  readonly #logDeterminants: Variable;

  constructor(
    parameters: Parameters,
    groupCount: number,
    featureCount: number,
    kind: EstimateKind,
    gamma: number,
  ) {
    const order = Math.min(featureCount, MOST_COLUMNS[kind]);
    this.#kind = kind;
    this.#gamma = gamma;
    this.#columns = order < featureCount ? parameters.statistic("columns", [order]) : undefined;
    this.#centres = parameters.statistic("centres", [groupCount, order]);
    this.#inverses = parameters.statistic("inverses", [groupCount, order, order]);
    this.#logDeterminants = parameters.statistic("logDeterminants", [groupCount]);
  }

  /** `groupMeans` is [groups, features]. */
  fit(features: Signal, members: readonly Selection[], groupMeans: Tensor): void {
    this.#columns?.assign(tensor(mostTellingColumns(groupMeans, this.#columns.size)));
    const read = (rows: Selection) => this.#read(features.at(rows));
    const fitted = fitGaussians(members, read, this.#gamma, { centred: this.#kind === "gaussian" });
    this.#centres.assign(fitted.centres);
    this.#inverses.assign(fitted.inverses);
    this.#logDeterminants.assign(fitted.logDeterminants);
  }

  /** The nearest group of each node. */
  assign(features: Signal): Int32Array {
    return scope(() => {
      const x = this.#read(features);
      const groupCount = this.#centres.rows;
      const groups = new Int32Array(x.rows);
      for (let first = 0; first < x.rows; first += BLOCK_ROWS) {
        const end = Math.min(first + BLOCK_ROWS, x.rows);
        const distances = scope(() => this.#distances(slice(x, 0, first, end)).toArray());
        for (let node = first, cell = 0; node < end; node++, cell += groupCount) {
          for (let group = 1; group < groupCount; group++) {
            if (distances[cell + group] < distances[cell + groups[node]]) groups[node] = group;
          }
        }
      }
      return groups;
    });
  }

  /** [nodes, groups] */
  #distances(x: Tensor): Tensor {
    const [centres, inverses, logDeterminants] = [this.#centres, this.#inverses, this.#logDeterminants];
    if (this.#kind === "gaussian")
      return gaussianDistances(x, { centres, inverses, logDeterminants }, this.#gamma);
    const residuals = unstack(inverses, 0).map((inverse) => squaredNorm(matmul(x, inverse)));
    return concatenate(residuals, -1);
  }

  #read(features: Signal): Tensor {
    return this.#columns ? pickColumns(features, [...this.#columns.toArray()]) : features.dense();
  }
}
