// The graph as it was loaded: plain arrays on the host, before any scaling or split.

import type { Categories } from "../arrays.ts";
import { InputError } from "../errors.ts";
import type { Links } from "../sparse/index.ts";
import type { LinkRule } from "./encoding.ts";
import type { FeatureTable } from "./feature-table.ts";

/** With two classes, code 1 is the positive one: `score` is its probability. */
export interface Labels extends Categories {
  /** The class that is good for the person. */
  readonly favourable: number;
}

/** One sensitive column by itself, after its cuts. */
export interface Attribute extends Categories {
  readonly column: string;
}

/** The codes of `Split`, in order. */
export const SPLIT_NAMES = ["train", "val", "test", "unused", "unlabelled"] as const;

/** For each row, an index into SPLIT_NAMES. */
export type Split = Uint8Array;

/** People, their features, labels and groups, and the links between them, as `loadGraph` gives them. */
export interface Graph extends FeatureTable {
  readonly ids: readonly string[];
  readonly links: Links;
  readonly linkRule: LinkRule;
  readonly labels?: Labels;
  /** The intersections of the attributes; or, with `memberships`, the groups of those who stated one. */
  readonly groups?: Categories;
  readonly attributes?: readonly Attribute[];
  /** [rows, groups]: the probability of being in each. A row sums to 1, or to 0 if it is in no group. */
  readonly memberships?: Float32Array;
  /** How many people each row stands for. */
  readonly weights?: Float32Array;
  /** The user's own split, when a column gave one. */
  readonly split?: Split;
  /** Under a split by date, 1 for each row that comes after the last validation row, labelled or not. */
  readonly later?: Uint8Array;
  /** The scores of an existing model, higher for the positive class. NaN only where the row has no label. */
  readonly incumbent?: Float32Array;
  /** The model is the one to ship, so no row is held out to test it. */
  readonly final?: true;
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
