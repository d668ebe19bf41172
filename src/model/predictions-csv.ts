// Predictions as CSV, in the order of the input's rows.
import { SPLIT_NAMES, type Split } from "../data/index.ts";
import { toCsv } from "../storage/index.ts";
import type { Predictions } from "./predictions.ts";

/** Nine digits are enough to read back the very float32, so that no score crosses the threshold on the way. */
const printed = (score: number) => Number(score.toPrecision(9));

export function predictionsCsv(
  { ids, classes, probabilities, decisions, certified, outOfRange }: Predictions,
  split?: Split,
): string {
  const scored = classes.length === 2 ? [1] : [...classes.keys()];
  const scoreNames = classes.length === 2 ? ["score"] : classes.map((name) => `score_${name}`);
  const isMarked = outOfRange.size > 0;
  const rows = ids.map((id, row) => [
    id,
    ...(split ? [SPLIT_NAMES[split[row]]] : []),
    ...scored.map((label) => printed(probabilities[row * classes.length + label])),
    classes[decisions[row]],
    ...(certified ? [certified[row]] : []),
    ...(isMarked ? [outOfRange.get(row)?.join("; ") ?? ""] : []),
  ]);
  return toCsv(
    [
      "id",
      ...(split ? ["split"] : []),
      ...scoreNames,
      "prediction",
      ...(certified ? ["certified"] : []),
      ...(isMarked ? ["out_of_range"] : []),
    ],
    rows,
  );
}
