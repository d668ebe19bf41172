// Predictions as CSV, in the order of the input's rows.
import { SPLIT_NAMES, type Split } from "../data/index.ts";
import type { Reason } from "../explain/index.ts";
import { type CsvCell, toCsv } from "../storage/index.ts";
import type { Predictions } from "./predictions.ts";

/** Rounding by one of these takes a fraction of the time of `toPrecision`. */
const SCALES = [1e9, 1e10, 1e11, 1e12];

/** Nine digits are enough to read back the very float32, so that no score crosses the threshold on the way. */
function printed(score: number): number {
  const scale = SCALES.find((power) => score * power >= 1e8);
  return scale ? Math.round(score * scale) / scale : Number(score.toPrecision(9));
}

const reasonCells = (reason?: Reason) =>
  reason ? [reason.column, Math.round(reason.effect * 1e4) / 1e4] : [null, null];

export function predictionsCsv(
  { ids, classes, probabilities, decisions, certified, outOfRange, reasons }: Predictions,
  { split, reasonCount = 0 }: { readonly split?: Split; readonly reasonCount?: number } = {},
): string {
  const scored = classes.length === 2 ? [1] : [...classes.keys()];
  const scoreNames = classes.length === 2 ? ["score"] : classes.map((name) => `score_${name}`);
  const isMarked = outOfRange.size > 0;
  const ranks = Array.from({ length: reasonCount }, (_, rank) => rank + 1);
  function* rows() {
    for (let row = 0; row < ids.length; row++) {
      const cells: CsvCell[] = split ? [ids[row], SPLIT_NAMES[split[row]]] : [ids[row]];
      for (const label of scored) cells.push(printed(probabilities[row * classes.length + label]));
      cells.push(classes[decisions[row]]);
      for (const rank of ranks) cells.push(...reasonCells(reasons?.[row][rank - 1]));
      if (certified) cells.push(certified[row]);
      if (isMarked) cells.push(outOfRange.get(row)?.join("; ") ?? "");
      yield cells;
    }
  }
  return toCsv(
    [
      "id",
      ...(split ? ["split"] : []),
      ...scoreNames,
      "prediction",
      ...ranks.flatMap((rank) => [`reason_${rank}`, `effect_${rank}`]),
      ...(certified ? ["certified"] : []),
      ...(isMarked ? ["out_of_range"] : []),
    ],
    rows(),
  );
}
