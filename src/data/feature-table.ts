// The columns that a model may read, as they were loaded. Labels and groups are not among them.

import { type Categories, sum, tally, UNKNOWN } from "../arrays.ts";
import type { Notation } from "../io/index.ts";

/** A column of numbers, unscaled. A missing cell is NaN. */
export interface NumberFeature {
  readonly kind: "number";
  readonly name: string;
  /** Float64 only for long numbers, such as timestamps, and for dates with times of day. */
  readonly values: Float32Array | Float64Array;
  /** Some cell had a percent sign, and so was divided by 100. */
  readonly percent?: true;
  readonly notation?: Notation;
}

export interface CategoryFeature extends Categories {
  readonly kind: "category";
  readonly name: string;
}

export type Feature = NumberFeature | CategoryFeature;

/** The columns that had a role other than feature, spelled as in the table. */
export interface Schema {
  readonly id?: string;
  readonly label?: string;
  readonly sensitive: readonly string[];
  /** Where columns were cut into ranges, as in `age=25`. */
  readonly cut?: readonly string[];
  /** The sensitive values that mean "not known". */
  readonly noGroup?: readonly string[];
  readonly groupProbabilities?: readonly string[];
  readonly weight?: string;
  readonly incumbent?: string;
  readonly split?: string;
  readonly splitBy?: string;
}

export interface FeatureTable {
  /** For messages and reports. A generated graph's name says "synthetic". */
  readonly name: string;
  readonly nodeCount: number;
  readonly schema: Schema;
  /** Every column that has no role and was not dropped. */
  readonly features: readonly Feature[];
  /** The sensitive columns before any cut. Only `sensitiveAsFeature` lets a model see them. */
  readonly sensitiveFeatures: readonly Feature[];
}

/** Text that differs on most rows names people. A model must neither learn nor store it. */
export function namesPeople(feature: Categories): boolean {
  const counts = tally(feature);
  return counts.length > 20 && counts.filter((count) => count === 1).length > sum(counts) / 2;
}

/** One value, such as "x", in some rows and nothing in the others: the blank is an answer too. */
export const isTickBox = ({ names, codes }: CategoryFeature) => names.length === 1 && codes.includes(UNKNOWN);
