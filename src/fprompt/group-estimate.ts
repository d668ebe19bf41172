// Estimates each node's group from its features alone, by one ridge solve per group.
import {
  add,
  concatenate,
  identity,
  matmul,
  mean,
  moments,
  multiply,
  ridgeSolve,
  type Selection,
  scope,
  slice,
  squaredNorm,
  stack,
  subtract,
  sum,
  type Tensor,
  tensor,
  unstack,
  type Variable,
} from "../autograd/index.ts";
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

export class GroupEstimate {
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
    const gaussian = this.#kind === "gaussian";
    const statisticsOf = (rows: Selection) => {
      const x = this.#read(features.at(rows));
      const centre = multiply(mean(x, 0), +gaussian);
      const d = subtract(x, centre);
      return { centre, gram: multiply(matmul(d, d, { transposeA: true }), gaussian ? 1 / rows.count : 1) };
    };
    const groups = members.map((rows) => scope(() => statisticsOf(rows)));
    const grams = stack(
      groups.map(({ gram }) => gram),
      0,
    );
    const identities = stack(
      groups.map(() => identity(grams.width)),
      0,
    );
    const { solutions, logDeterminants } = ridgeSolve(grams, identities, this.#gamma);
    this.#centres.assign(
      concatenate(
        groups.map(({ centre }) => centre),
        0,
      ),
    );
    this.#inverses.assign(solutions);
    this.#logDeterminants.assign(logDeterminants);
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
    const centres = unstack(this.#centres, 0);
    const distanceTo = (inverse: Tensor, group: number) => {
      const d = subtract(x, centres[group]);
      const solved = matmul(d, inverse);
      return this.#kind === "gaussian" ? sum(multiply(d, solved), -1) : squaredNorm(solved);
    };
    const distances = concatenate(unstack(this.#inverses, 0).map(distanceTo), -1);
    return this.#kind === "gaussian"
      ? add(multiply(distances, this.#gamma), this.#logDeterminants)
      : distances;
  }

  #read(features: Signal): Tensor {
    if (!this.#columns) return features.dense();
    const { size } = this.#columns;
    const picker = new Float32Array(features.width * size);
    for (const [place, column] of this.#columns.toArray().entries()) picker[column * size + place] = 1;
    return features.project(tensor(picker, [features.width, size]));
  }
}

function mostTellingColumns(groupMeans: Tensor, count: number): number[] {
  const spread = moments(groupMeans).variance.toArray();
  return [...spread.keys()].sort((a, b) => spread[b] - spread[a]).slice(0, count);
}
