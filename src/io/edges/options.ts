// What settles an edge list that could be read in two ways.
import type { TextOptions } from "../input/text.ts";

export interface EdgeOptions extends TextOptions {
  /** Edges hold row numbers, counted from this. */
  readonly firstRow?: number;
  /** The weight's column, its position from 1, or "none". */
  readonly edgeWeight?: string;
  /** Whether the first line is a header. */
  readonly edgeHeader?: "yes" | "no";
  readonly edgeSheet?: string;
  /** Otherwise a file with no edge is refused: it is a failed export, and would change decisions unseen. */
  readonly isForTraining?: boolean;
}

export const NO_WEIGHT = "none";
