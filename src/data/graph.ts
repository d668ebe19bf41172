// The graph as it was loaded: plain arrays on the host, before any scaling or split.
import { InputError } from "../errors.ts";

import type { LinkRule } from "./encoding.ts";
import type { Notation } from "./table/notation.ts";

/** Marks a row whose label, group or category is not known. */
export const UNKNOWN = -1;

/** A value per row out of a list of names. */
export interface Categories {
  readonly names: readonly string[];
  /** Indices into `names`, or UNKNOWN. */
  readonly codes: Int32Array;
}

/** With two classes, code 1 is the positive one: `score` is its probability. */
export interface Labels extends Categories {
  /** The class that is good for the person. */
  readonly favourable: number;
}

/** A column of numbers, unscaled. A missing cell is NaN. */
export interface NumberFeature {
  readonly kind: "number";
  readonly name: string;
  readonly values: Float32Array;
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
  readonly split?: string;
}

/** Undirected links in CSR form: each stands in both its rows, sorted, with no self-loop or repeat. */
export interface Links {
  readonly rowStart: Int32Array;
  readonly neighbours: Int32Array;
  /** Positive and finite; absent when every link weighs 1. */
  readonly weights?: Float32Array;
}

/** The codes of `Split`, in order. */
export const SPLIT_NAMES = ["train", "val", "test", "unused", "unlabelled"] as const;

/** For each row, an index into SPLIT_NAMES. */
export type Split = Uint8Array;

export interface Graph {
  /** For messages and reports. A generated graph's name says "synthetic". */
  readonly name: string;
  readonly nodeCount: number;
  readonly ids: readonly string[];
  readonly schema: Schema;
  /** Every column that has no role and was not dropped. */
  readonly features: readonly Feature[];
  /** The sensitive columns before any cut. Only `sensitiveAsFeature` lets a model see them. */
  readonly sensitiveFeatures: readonly Feature[];
  readonly links: Links;
  readonly linkRule: LinkRule;
  readonly labels?: Labels;
  readonly groups?: Categories;
  /** The user's own split, when a column gave one. */
  readonly split?: Split;
  /** The most training rows per class; only the named benchmarks have one. */
  readonly trainingCap?: number;
  /** What was read, merged and imputed, a line each. */
  readonly summary: readonly string[];
  readonly warnings: readonly string[];
  dispose(): void;
}

/** For callers without types, who may pass a loader's options, or its promise. */
export function checkGraph(given: unknown): void {
  if (typeof given === "object" && given !== null && "linkRule" in given) return;
  throw new InputError(
    "The first argument is no graph. Await loadGraph, createGraph or loadDataset for one.",
  );
}
