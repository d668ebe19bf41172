// Rates that a fair model would make equal across groups, and the gaps between them.
import { sum } from "../arrays.ts";
import type { Gaps } from "./options.ts";

export type GapKind = Exclude<keyof Gaps, "ratio">;

/** One rate, such as that of approval among people with the favourable outcome, in each group of one partition. */
export interface Rates {
  readonly kind: GapKind;
  /** Whether it is the rate of approval among everyone, which the impact ratio compares. */
  readonly isApproval: boolean;
  readonly values: readonly number[];
  /** Each group's effective number of rows. */
  readonly sizes: readonly number[];
}

export const spreadOf = ({ values }: Rates) => Math.max(...values) - Math.min(...values);

export function gapsOf(all: readonly Rates[]): Gaps {
  const widest = (...kinds: GapKind[]) =>
    Math.max(0, ...all.filter(({ kind }) => kinds.includes(kind)).map(spreadOf));
  const ratios = all
    .filter(({ isApproval, values }) => isApproval && Math.max(...values) > 0)
    .map(({ values }) => Math.max(0, Math.min(...values)) / Math.max(...values));
  return {
    parity: widest("parity"),
    opportunity: widest("opportunity"),
    odds: widest("opportunity", "odds"),
    ratio: Math.min(1, ...ratios),
  };
}

/** The standard error of each group's rate. */
export function errorsOf({ values, sizes }: Rates): number[] {
  const overall = sum(values.map((value, group) => value * sizes[group])) / sum(sizes);
  return sizes.map((size) => Math.sqrt(Math.max(overall * (1 - overall), 1 / size) / size));
}

/** The standard error of the difference between the highest group and the lowest. */
export function spreadErrorOf(rates: Rates): number {
  const { values } = rates;
  const errors = errorsOf(rates);
  return Math.hypot(
    errors[values.indexOf(Math.max(...values))],
    errors[values.lastIndexOf(Math.min(...values))],
  );
}

/** About how many deviations the largest of `count` normal draws lies above their mean. */
export const expectedLargest = (count: number) =>
  4.91 * (((count - 0.375) / (count + 0.25)) ** 0.14 - (0.625 / (count + 0.25)) ** 0.14);

/** How many deviations past the expected largest a group must lie to be told from the others. */
const BEYOND_CHANCE = 1;

/**
 * Among many groups, some differ by chance, and a model that chased that would only lose skill. So groups count as
 * one pool until their rate has been seen to differ from the middle one's. From then on they stand apart.
 */
export class Pool {
  readonly #apart = new Set<number>();

  see(rates: Rates): void {
    const { values, sizes } = rates;
    const byRate = [...values.keys()].sort((a, b) => values[a] - values[b]);
    const sizeUpTo = (place: number) => sum(byRate.slice(0, place + 1).map((group) => sizes[group]));
    const middle = byRate[byRate.findIndex((_, place) => 2 * sizeUpTo(place) >= sum(sizes))];
    const deviations = expectedLargest(values.length) + BEYOND_CHANCE;
    errorsOf(rates).forEach((error, group) => {
      const differs = Math.abs(values[group] - values[middle]) > deviations * error;
      if (differs || values.length === 2) this.#apart.add(group);
    });
  }

  /** For each group, its share of the pool; 1 if it stands apart. */
  sharesOf({ sizes }: Rates): number[] {
    const pooled = sum(sizes.filter((_, group) => !this.#apart.has(group)));
    return sizes.map((size, group) => (this.#apart.has(group) ? 1 : size / pooled));
  }

  /** Each pooled group takes the pool's rate and size. */
  apply(rates: Rates): Rates {
    const { values, sizes } = rates;
    const shares = this.sharesOf(rates);
    const common = sum(values.map((value, group) => (this.#apart.has(group) ? 0 : value * shares[group])));
    return {
      ...rates,
      values: values.map((value, group) => (this.#apart.has(group) ? value : common)),
      sizes: sizes.map((size, group) => size / shares[group]),
    };
  }

  get apartCount(): number {
    return this.#apart.size;
  }
}
