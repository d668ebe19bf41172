// Whether a score means the same in every group: predicted chances against what happened.
import { sum } from "../arrays.ts";
import type { Evaluation } from "./evaluate.ts";
import { MIN_GROUP_SIZE } from "./gaps.ts";
import { type Rate, rateWithInterval } from "./intervals.ts";
import type { Population } from "./population.ts";
import { effectiveSize, rateOf } from "./tally.ts";

const BIN_COUNT = 10;

/** Both are of the favourable outcome, over rows whose outcome is known. */
export interface CalibrationBin {
  readonly predicted: number;
  readonly observed: Rate;
}

export interface Calibration extends CalibrationBin {
  /** The mean distance between predicted and observed over the bins, weighted by their rows. */
  readonly error: number;
  /** Tenths of the range of chances, without those of under 10 rows. */
  readonly bins: readonly CalibrationBin[];
}

interface Sums {
  readonly chance: number;
  readonly count: number;
  readonly of: number;
  readonly squares: number;
}

const binOf = (sums: Sums): CalibrationBin => ({
  predicted: rateOf({ count: sums.chance, of: sums.of }),
  observed: rateWithInterval(sums, sums.squares),
});

const isLarge = ({ of, squares }: Sums) => Math.round(effectiveSize(of, squares)) >= MIN_GROUP_SIZE;

function calibrationOf(bins: readonly Sums[]): Calibration | null {
  const total = (part: keyof Sums) => sum(bins.map((bin) => bin[part]));
  const whole = {
    chance: total("chance"),
    count: total("count"),
    of: total("of"),
    squares: total("squares"),
  };
  if (whole.of <= 0) return null;
  const error = sum(bins.map((bin) => Math.abs(bin.chance - bin.count))) / whole.of;
  return { ...binOf(whole), error, bins: bins.filter(isLarge).map(binOf) };
}

/** An entry per group, or none where the scores are no probabilities. */
export function calibrationByGroup(evaluation: Evaluation, population: Population): (Calibration | null)[] {
  const { probabilities, labels, classCount, favourable } = evaluation;
  if (!probabilities) return [];
  // Two cells for each bin, the second for the favourable outcome, and a last one for the unknown outcome.
  const cells = { ofRow: new Int32Array(labels.length), count: 2 * BIN_COUNT + 1 };
  const chances = new Float64Array(labels.length);
  for (let row = 0; row < labels.length; row++) {
    const chance = probabilities[row * classCount + favourable];
    if (!(chance >= 0 && chance <= 1)) return [];
    const bin = Math.min(BIN_COUNT - 1, Math.floor(chance * BIN_COUNT));
    cells.ofRow[row] = labels[row] < 0 ? 2 * BIN_COUNT : 2 * bin + Number(labels[row] === favourable);
    chances[row] = chance;
  }
  const totals = population.totals(cells).byGroup;
  const squares = population.isPlain ? totals : population.squares(cells).byGroup;
  const inBin = (sums: Float64Array, bin: number) => sums[2 * bin] + sums[2 * bin + 1];
  return population.totals(cells, chances).byGroup.map((predicted, group) =>
    calibrationOf(
      Array.from({ length: BIN_COUNT }, (_, bin) => ({
        chance: inBin(predicted, bin),
        count: totals[group][2 * bin + 1],
        of: inBin(totals[group], bin),
        squares: inBin(squares[group], bin),
      })),
    ),
  );
}
