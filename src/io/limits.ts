// The largest inputs that are accepted.
import { InputError } from "../errors.ts";
import { counted } from "../wording.ts";

export const LIMITS = {
  nodes: 10_000_000,
  /** As listed, before repeats are merged. */
  edges: 500_000_000,
  columns: 50_000,
  /** Rows × columns, in a table and after encoding. */
  cells: 2_000_000_000,
  categories: 1_000,
  classes: 100,
  groups: 100,
  lineLength: 16_000_000,
  /** Rows² × features when each row is linked to its nearest. */
  nearestWork: 2e13,
} as const;

export function checkLimit(place: string, count: number, limit: number, things: string, remedy: string) {
  if (count > limit) {
    throw new InputError(`${place} is over the limit of ${counted(limit, things, things)}. ${remedy}`);
  }
}
