// Who counts for how much, overall and in each group. Every metric but AUC is made of these sums.
import { groupMeanWeights, hasMembership } from "./memberships.ts";

/** What is known of the people behind some rows. */
export interface People {
  /** Negative where unknown. */
  readonly groups?: Int32Array;
  /** Rows × groupCount: the probability of each group, in place of `groups`. A row of zeros or NaN has none. */
  readonly memberships?: Float32Array;
  readonly groupCount: number;
  /** How many people each row stands for. */
  readonly weights?: Float32Array;
}

/** Sorts rows into `count` kinds, such as the cells of a confusion table. */
export interface Cells {
  readonly ofRow: Int32Array;
  readonly count: number;
}

export interface ByGroup<Value> {
  readonly overall: Value;
  readonly byGroup: readonly Value[];
}

type Factors = Float32Array | Float64Array;

/** Σ first × second in each cell. An absent factor is 1. */
function sumByCell({ ofRow, count }: Cells, first?: Factors, second?: Factors): Float64Array {
  const sums = new Float64Array(count);
  for (let row = 0; row < ofRow.length; row++)
    sums[ofRow[row]] += (first ? first[row] : 1) * (second ? second[row] : 1);
  return sums;
}

export interface Population {
  readonly rowsWithoutGroup: number;
  /** Whether rows weigh alike and groups are known, so that all three kinds of sum agree. */
  readonly isPlain: boolean;
  /** Σ weight × value in each cell. */
  totals(cells: Cells, values?: Factors): ByGroup<Float64Array>;
  /** Σ weight² in each cell. */
  squares(cells: Cells): ByGroup<Float64Array>;
  /** The rows in each cell, whatever they weigh. */
  heads(cells: Cells): ByGroup<Float64Array>;
  /** Σ weight in one group × weight in another. Only estimated groups share rows. */
  products?(cells: Cells, one: number, other: number): Float64Array;
}

function knownGroups({ groups, groupCount, weights }: People, rowCount: number): Population {
  const sums = ({ ofRow, count }: Cells, first?: Factors, second?: Factors) => {
    // The first block holds the rows with no group, and then everyone.
    const blocks = new Float64Array((groupCount + 1) * count);
    for (let row = 0; row < rowCount; row++) {
      const block = groups && groups[row] >= 0 ? groups[row] + 1 : 0;
      blocks[block * count + ofRow[row]] += (first ? first[row] : 1) * (second ? second[row] : 1);
    }
    for (let cell = count; cell < blocks.length; cell++) blocks[cell % count] += blocks[cell];
    const block = (index: number) => blocks.subarray(index * count, (index + 1) * count);
    return { overall: block(0), byGroup: Array.from({ length: groupCount }, (_, group) => block(group + 1)) };
  };
  let rowsWithoutGroup = 0;
  for (let row = 0; row < rowCount; row++) if (!groups || groups[row] < 0) rowsWithoutGroup++;
  return {
    rowsWithoutGroup,
    isPlain: !weights,
    totals: (cells, values) => sums(cells, weights, values),
    squares: (cells) => sums(cells, weights, weights),
    heads: (cells) => sums(cells),
  };
}

function estimatedGroups({ groupCount, weights }: People, memberships: Float32Array): Population {
  const rowCount = memberships.length / groupCount;
  const chances = Array.from({ length: groupCount }, () => new Float32Array(rowCount));
  const sizes = new Float64Array(groupCount);
  let rowsWithoutGroup = rowCount;
  for (let row = 0; row < rowCount; row++) {
    if (!hasMembership(memberships, groupCount, row)) continue;
    rowsWithoutGroup--;
    for (let group = 0; group < groupCount; group++) {
      chances[group][row] = memberships[row * groupCount + group];
      sizes[group] += chances[group][row] * (weights ? weights[row] : 1);
    }
  }
  // Scaled from a mean's weights to a total's, so that sums read as numbers of people.
  const shares = groupMeanWeights(memberships, groupCount, weights).map((mean, group) => {
    const total = mean ?? new Float32Array(rowCount);
    for (let row = 0; row < rowCount; row++) total[row] *= sizes[group];
    return total;
  });
  return {
    rowsWithoutGroup,
    isPlain: false,
    totals: (cells, values) => ({
      overall: sumByCell(cells, weights, values),
      byGroup: shares.map((share) => sumByCell(cells, share, values)),
    }),
    squares: (cells) => ({
      overall: sumByCell(cells, weights, weights),
      byGroup: shares.map((share) => sumByCell(cells, share, share)),
    }),
    heads: (cells) => ({
      overall: sumByCell(cells),
      byGroup: chances.map((chance) => sumByCell(cells, chance)),
    }),
    products: (cells, one, other) => sumByCell(cells, shares[one], shares[other]),
  };
}

export const populationOf = (people: People, rowCount: number): Population =>
  people.memberships ? estimatedGroups(people, people.memberships) : knownGroups(people, rowCount);
