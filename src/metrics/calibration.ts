// Whether a score means the same in every group: predicted chances against what happened.
import type { Evaluation } from "./evaluate.ts";
import { MIN_GROUP_SIZE } from "./gaps.ts";
import { type Rate, rateWithInterval } from "./intervals.ts";

const BIN_COUNT = 10;

/** Both are of the favourable outcome, over rows whose outcome is known. */
export interface CalibrationBin {
  readonly predicted: number;
  readonly observed: Rate;
}

export interface Calibration extends CalibrationBin {
  /** The mean distance between predicted and observed over the bins, weighted by their rows. */
  readonly error: number;
  /** Tenths of the range of chances, without the empty ones. */
  readonly bins: readonly CalibrationBin[];
}

interface Sums {
  chance: number;
  count: number;
  of: number;
}

const binOf = (sums: Sums) => ({ predicted: sums.chance / sums.of, observed: rateWithInterval(sums) });

function calibrationOf(bins: readonly Sums[]): Calibration | null {
  const total = (part: (bin: Sums) => number) => bins.reduce((sum, bin) => sum + part(bin), 0);
  const whole = {
    chance: total((bin) => bin.chance),
    count: total((bin) => bin.count),
    of: total((bin) => bin.of),
  };
  if (whole.of < MIN_GROUP_SIZE) return null;
  const error = total((bin) => Math.abs(bin.chance - bin.count)) / whole.of;
  return { ...binOf(whole), error, bins: bins.filter((bin) => bin.of > 0).map(binOf) };
}

/** An entry per group: null where it has too few outcomes, or where the scores are no probabilities. */
export function calibrationByGroup(evaluation: Evaluation): (Calibration | null)[] {
  const { probabilities, labels, groups, classCount, groupCount, favourable } = evaluation;
  if (!groups || !probabilities?.every((chance) => chance >= 0 && chance <= 1))
    return Array(groupCount).fill(null);
  const emptyBins = () => Array.from({ length: BIN_COUNT }, () => ({ chance: 0, count: 0, of: 0 }));
  const sums = Array.from({ length: groupCount }, emptyBins);
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] < 0 || groups[row] < 0) continue;
    const chance = probabilities[row * classCount + favourable];
    const bin = sums[groups[row]][Math.min(BIN_COUNT - 1, Math.floor(chance * BIN_COUNT))];
    bin.chance += chance;
    bin.of++;
    if (labels[row] === favourable) bin.count++;
  }
  return sums.map(calibrationOf);
}
