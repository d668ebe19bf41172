// Columns in which the score may only rise, or only fall. Such a column reaches the score by one path, the linear one,
// through rising terms whose weights all have one sign. So its direction holds for every input.
import { maximum, minimum, slice, type Tensor, tensor } from "../../autograd/index.ts";
import { type ColumnEncoding, type Encoding, featurePositions, isAmong } from "../../data/index.ts";
import { InputError, option } from "../../errors.ts";
import type { Settings, Setup } from "../../training/index.ts";
import { listed, quoted } from "../../wording.ts";
import type { Basis } from "./basis.ts";

/** 1, −1, or 0 for a free column. */
export const directionOf = (column: ColumnEncoding, { increasing, decreasing }: Settings) =>
  +isAmong(column, increasing) - +isAmong(column, decreasing);

export function checkDirections({ columns }: Encoding, { increasing = [], decreasing = [] }: Settings): void {
  for (const [name, names] of Object.entries({ increasing, decreasing })) {
    const stray = names.find(
      (own) => !columns.some((column) => column.kind === "number" && isAmong(column, [own])),
    );
    if (stray === undefined) continue;
    const numeric = columns.filter(({ kind }) => kind === "number").map((column) => column.name);
    throw new InputError(
      `${option(name)}: ${quoted(stray)} is no numeric feature. Choose among ${listed(numeric, 20)}.`,
    );
  }
  const both = increasing.find((name) => isAmong({ name }, decreasing));
  if (both)
    throw new InputError(
      `${quoted(both)} is named in ${option("increasing")} and in ${option("decreasing")}. Choose one.`,
    );
}

/** For each feature, 0 if its column has a direction and else 1; undefined if none has. Links would lead it back by other paths. */
export function freeFeatures({ encoding, settings, featureCount }: Setup): number[] | undefined {
  const directed = encoding.columns
    .filter((column) => directionOf(column, settings) !== 0)
    .map(({ name }) => name);
  if (directed.length === 0) return undefined;
  const positions = new Set(featurePositions(encoding, directed));
  return Array.from({ length: featureCount }, (_, feature) => +!positions.has(feature));
}

export class Directions {
  readonly #lowest: Tensor;
  readonly #highest: Tensor;

  /** The input layer's linear paths follow its `units`. A direction is that of the score of class `scored`. */
  constructor(
    { terms }: Basis,
    { width, units }: { readonly width: number; readonly units: number },
    { settings, classCount }: Setup,
    scored: number,
  ) {
    const isScored = (column: number) => column >= units && (column - units) % classCount === scored;
    const directions = terms.map(({ column, rises }) => (rises ? directionOf(column, settings) : 0));
    const boundsOf = (side: number) =>
      directions.flatMap((direction) =>
        Array.from({ length: width }, (_, column) =>
          direction === 0 || (direction === side && isScored(column)) ? side * Infinity : 0,
        ),
      );
    [this.#lowest, this.#highest] = [-1, 1].map((side) => tensor(boundsOf(side), [terms.length, width]));
  }

  /** The nearest weights on the terms that keep every direction: the input layer's, or its linear paths' alone. */
  nearest(weights: Tensor): Tensor {
    const own = (bounds: Tensor) => slice(bounds, 1, bounds.width - weights.width, bounds.width);
    return minimum(maximum(weights, own(this.#lowest)), own(this.#highest));
  }
}
