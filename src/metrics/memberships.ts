// Estimates each group's mean of anything from probabilities of belonging, such as a surname and an address give.

/** Keeps the inverse finite where groups cannot be told apart, and is too small to move any other estimate. */
const RIDGE = 1e-10;

/** Whether a row has probabilities. One of zeros, or with a NaN, has no group. */
export function hasMembership(memberships: Float32Array, groupCount: number, row: number): boolean {
  let total = 0;
  for (let group = 0; group < groupCount; group++) total += memberships[row * groupCount + group];
  return total > 0;
}

/** PᵀWP */
function gramOf(memberships: Float32Array, groupCount: number, rowWeights?: Float32Array): Float64Array[] {
  const gram = Array.from({ length: groupCount }, () => new Float64Array(groupCount));
  for (let row = 0, start = 0; start < memberships.length; row++, start += groupCount) {
    if (!hasMembership(memberships, groupCount, row)) continue;
    for (let one = 0; one < groupCount; one++) {
      const weighted = memberships[start + one] * (rowWeights ? rowWeights[row] : 1);
      if (weighted === 0) continue;
      const sums = gram[one];
      for (let other = 0; other < groupCount; other++) sums[other] += weighted * memberships[start + other];
    }
  }
  return gram;
}

/** By Gauss-Jordan elimination, which needs no pivoting for a positive definite matrix. */
function ridgeInverse(gram: readonly Float64Array[]): Float64Array[] {
  const rows = gram.map((row, own) => row.with(own, row[own] * (1 + RIDGE) || 1));
  rows.forEach((pivotRow, pivot) => {
    const scale = 1 / pivotRow[pivot];
    pivotRow[pivot] = 1;
    for (let column = 0; column < rows.length; column++) pivotRow[column] *= scale;
    for (const row of rows) {
      if (row === pivotRow) continue;
      const factor = row[pivot];
      row[pivot] = 0;
      for (let column = 0; column < rows.length; column++) row[column] -= factor * pivotRow[column];
    }
  });
  return rows;
}

/**
 * For each group, a weight per row such that Σ weight × value estimates the group's mean: its row of (PᵀWP)⁻¹PᵀW,
 * the regression of the value on the probabilities P. A mean weighted by P itself would mix the groups, and so
 * shrink their gap. Weights add up to 1 and some are negative; 1 / Σ weight² is the effective number of rows.
 * A group is undefined when it is empty, or when the probabilities cannot tell it from the others.
 */
export function groupMeanWeights(
  memberships: Float32Array,
  groupCount: number,
  rowWeights?: Float32Array,
): (Float32Array | undefined)[] {
  const gram = gramOf(memberships, groupCount, rowWeights);
  return ridgeInverse(gram).map((inverse, group) => {
    const recovered = inverse.reduce((total, entry, other) => total + entry * gram[other][group], 0);
    if (!(Math.abs(recovered - 1) < 1e-3)) return undefined;
    const weights = new Float32Array(memberships.length / groupCount);
    for (let row = 0; row < weights.length; row++) {
      let weight = 0;
      for (let other = 0; other < groupCount; other++)
        weight += inverse[other] * memberships[row * groupCount + other];
      weights[row] = weight * (rowWeights ? rowWeights[row] : 1) || 0;
    }
    return weights;
  });
}
