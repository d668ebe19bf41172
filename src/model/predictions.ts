// A model's scores and decisions for the rows of a table.

import { InputError } from "../errors.ts";
import type { Reason } from "../explain/index.ts";
import { decide } from "../metrics/index.ts";
import { quoted } from "../wording.ts";
import type { Effects } from "./reasons.ts";

/** A model's scores and decisions, in the order of the table's rows. */
export interface Predictions {
  readonly ids: readonly string[];
  /** The label's own values. Of two, the second is the positive one. */
  readonly classes: readonly string[];
  /** Rows × classes. */
  readonly probabilities: Float32Array;
  /** Of two classes, the probability of the positive one; of more, that of the decided one. */
  readonly scores: Float32Array;
  /** Each row's decision, as a position in `classes`. */
  readonly decisions: Int32Array;
  /** With `certify`: 1 where the decision is proved to hold under the method's perturbation. */
  readonly certified?: Uint8Array;
  /** With `reasons`: for each row, the inputs that most lowered its chance of the favourable decision, the strongest first. */
  readonly reasons?: readonly (readonly Reason[])[];
  /** With `reasons`: all the effects that they were picked from. */
  readonly effects?: Effects;
  /** By row: the columns whose value lay far beyond all that training saw, and was not taken as it stood. */
  readonly outOfRange: ReadonlyMap<number, readonly string[]>;
  /** What the user should know about the input, such as categories that training never saw. */
  readonly notes: readonly string[];
}

/** What `predict` gives: the predictions, and an account of what was read. */
export interface ScoredTable extends Predictions {
  /** What was read, imputed and linked, a line each. */
  readonly summary: readonly string[];
  /** The device, and the build of the addon that ran. */
  readonly computedOn: Readonly<Record<string, string>>;
}

export function predictionsOf(
  { ids, classes, probabilities, notes, outOfRange }: Omit<Predictions, "scores" | "decisions">,
  threshold: number,
): Predictions {
  const count = classes.length;
  if (probabilities.includes(Number.NaN)) {
    const id = ids[Math.floor(probabilities.findIndex(Number.isNaN) / count)];
    throw new InputError(
      `Row ${quoted(id)} has no score: it or a neighbour holds a value far beyond those of training. Correct it.`,
    );
  }
  const decisions = decide(probabilities, count, threshold);
  const scores = new Float32Array(ids.length).map(
    (_, row) => probabilities[row * count + (count === 2 ? 1 : decisions[row])],
  );
  return { ids, classes, probabilities, scores, decisions, notes, outOfRange };
}
