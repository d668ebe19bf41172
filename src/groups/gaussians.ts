// A Gaussian for each group, fitted by one batched ridge solve.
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
  stack,
  subtract,
  sum,
  type Tensor,
  tensor,
  unstack,
} from "../autograd/index.ts";
import type { Signal } from "../nn/index.ts";

/** For each group: its centre μ, and the inverse and the log determinant of M = I + γΣ. */
export interface Gaussians {
  readonly centres: Tensor;
  readonly inverses: Tensor;
  readonly logDeterminants: Tensor;
}

/** Unless `centred`, μ is 0 and Σ is the plain Gram matrix XᵀX. */
export function fitGaussians(
  members: readonly Selection[],
  read: (rows: Selection) => Tensor,
  gamma: number,
  { centred = true } = {},
): Gaussians {
  const statisticsOf = (rows: Selection) => {
    const x = read(rows);
    const centre = multiply(mean(x, 0), +centred);
    const d = subtract(x, centre);
    return { centre, gram: multiply(matmul(d, d, { transposeA: true }), centred ? 1 / rows.count : 1) };
  };
  const groups = members.map((rows) => scope(() => statisticsOf(rows)));
  const [centres, grams] = [groups.map(({ centre }) => centre), groups.map(({ gram }) => gram)];
  const identities = grams.map((gram) => identity(gram.width));
  const { solutions, logDeterminants } = ridgeSolve(stack(grams, 0), stack(identities, 0), gamma);
  return { centres: concatenate(centres, 0), inverses: solutions, logDeterminants };
}

/** [nodes, groups]: γdᵀM⁻¹d + log det M, with d = x − μ. Up to a constant, it is −2 × the log density. */
export function gaussianDistances(x: Tensor, gaussians: Gaussians, gamma: number): Tensor {
  const centres = unstack(gaussians.centres, 0);
  const distanceTo = (inverse: Tensor, group: number) =>
    scope(() => {
      const d = subtract(x, centres[group]);
      return sum(multiply(d, matmul(d, inverse)), -1);
    });
  const distances = concatenate(unstack(gaussians.inverses, 0).map(distanceTo), -1);
  return add(multiply(distances, gamma), gaussians.logDeterminants);
}

/** [groups, features] */
export function groupMeans(features: Signal, members: readonly Selection[]): Tensor {
  const meanOf = (rows: Selection) => scope(() => mean(features.at(rows).dense(), 0));
  return concatenate(members.map(meanOf), 0);
}

/** The columns in which the groups' means differ most. */
export function mostTellingColumns(means: Tensor, count: number): number[] {
  const spread = moments(means).variance.toArray();
  return [...spread.keys()].sort((a, b) => spread[b] - spread[a]).slice(0, count);
}

export function pickColumns(features: Signal, columns: readonly number[]): Tensor {
  const picker = new Float32Array(features.width * columns.length);
  for (const [place, column] of columns.entries()) picker[column * columns.length + place] = 1;
  return features.project(tensor(picker, [features.width, columns.length]));
}
