// Columns in which the score may only rise, or only fall. Such a column is read through rising terms, and along each
// path from them to the score, the weights' signs multiply to its direction. So that holds for every input.
import { maximum, minimum, slice, type Tensor, type Variable } from "../../autograd/index.ts";
import { type ColumnEncoding, type Encoding, featurePositions, isAmong } from "../../data/index.ts";
import { InputError, option } from "../../errors.ts";
import type { Settings, Setup } from "../../training/index.ts";
import { listed, quoted } from "../../wording.ts";
import type { Basis } from "./basis.ts";
import { matrixOf } from "./matrix.ts";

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

/** Hidden units take these in turn. One raises the score, one lowers it, and one is free but reads no directed column. */
const UNIT_SIGNS = [1, -1, 0];

/** Bounds on a matrix, from each cell's sign: 1, −1, 0 for a cell that must be 0, or undefined for a free one. */
function boundsOf(rows: number, width: number, signAt: (row: number, column: number) => number | undefined) {
  return [-1, 1].map((side) =>
    matrixOf(rows, width, (row, column) => ((signAt(row, column) ?? side) === side ? side * Infinity : 0)),
  );
}

/** Narrower weights take the bounds' last columns. */
function within(weights: Tensor, bounds: readonly Tensor[]): Tensor {
  const [lowest, highest] = bounds.map((all) => slice(all, 1, all.width - weights.width, all.width));
  return minimum(maximum(weights, lowest), highest);
}

export class Directions {
  readonly #onTerms: readonly Tensor[];
  readonly #onOutput: readonly Tensor[];

  /** `output` has a row for each hidden unit. A direction is that of the score of class `scored`. */
  constructor({ terms }: Basis, output: Tensor, { settings, classCount }: Setup, scored: number) {
    const { rows: units, width: outputs } = output;
    const unitSign = (unit: number) => UNIT_SIGNS[unit % UNIT_SIGNS.length];
    const classSign = (column: number) => (column % classCount === scored ? 1 : -1);
    const directions = terms.map(({ column, rises }) => (rises ? directionOf(column, settings) : 0));
    this.#onTerms = boundsOf(terms.length, units + outputs, (term, column) => {
      if (directions[term] === 0) return undefined;
      return directions[term] * (column < units ? unitSign(column) : classSign(column - units));
    });
    this.#onOutput = boundsOf(
      units,
      outputs,
      (unit, column) => unitSign(unit) * classSign(column) || undefined,
    );
  }

  /** The nearest weights on the terms that keep every direction: the input layer's, or its linear paths' alone. */
  nearestTerms(weights: Tensor): Tensor {
    return within(weights, this.#onTerms);
  }

  nearestOutput(weights: Tensor): Tensor {
    return within(weights, this.#onOutput);
  }

  /** Moves a branch's weights to the nearest that keep every direction. */
  impose(terms: Variable, output: Variable): void {
    terms.assign(this.nearestTerms(terms));
    output.assign(this.nearestOutput(output));
  }
}
