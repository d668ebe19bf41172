// Compares new rows, and their scores, with the coarse counts that a model keeps of its training rows.
import { sum } from "../arrays.ts";
import {
  asNumbers,
  type ColumnEncoding,
  categoriesIn,
  countByKnots,
  type Encodable,
  type Encoding,
  type Feature,
  featuresOf,
  type Histograms,
  histogramsOf,
} from "../data/index.ts";
import { percent } from "../wording.ts";
import type { Baseline } from "./baseline.ts";
import { categoryStability, numberStability, type Stability } from "./stability.ts";

interface Shares {
  readonly before: number;
  readonly now: number;
}

export interface ColumnDrift extends Stability {
  readonly name: string;
  /** The share of blanks. Of a category in training, it includes the values that were too rare to keep. */
  readonly missing: Shares;
  /** The share of rows with a category that the model does not know, or a number far beyond those of training. */
  readonly unseen: number;
}

export interface ScoreDrift {
  /** Of the probability of the favourable class. */
  readonly score: Stability;
  /** The share that gets the favourable decision. */
  readonly approved: Shares;
}

const DAY_MS = 86_400_000;
const asDate = (days: number) => new Date(days * DAY_MS).toISOString().slice(0, 10);
const asNumber = (value: number) => String(Number(value.toPrecision(Math.abs(value) < 1e6 ? 6 : 15)));

function countOf(values: ArrayLike<number>, holds: (value: number) => boolean): number {
  let count = 0;
  for (let row = 0; row < values.length; row++) count += +holds(values[row]);
  return count;
}

function driftOf(
  place: string,
  feature: Feature,
  column: ColumnEncoding,
  histograms: Histograms,
): ColumnDrift {
  const { before, now } = histograms;
  const [rows, rest] = [sum(now), now[now.length - 1]];
  const missing = (blanks: number) => ({
    before: before[before.length - 1] / (sum(before) || 1),
    now: blanks / rows,
  });
  const { name } = column;
  if (column.kind === "category") {
    const blanks =
      feature.kind === "number"
        ? countOf(feature.values, Number.isNaN)
        : countOf(feature.codes, (code) => code < 0);
    const stability = categoryStability(histograms, categoriesIn(column));
    return { name, missing: missing(blanks), unseen: (rest - blanks) / rows, ...stability };
  }
  const { knots = [], low = -Infinity, high = Infinity } = column.bins ?? {};
  const far = countOf(asNumbers(place, feature, column), (value) => value < low || value > high);
  const stability = numberStability(histograms, knots, column.notation?.dated ? asDate : asNumber);
  return { name, missing: missing(rest), unseen: far / rows, ...stability };
}

/** The largest index first. */
export function columnDrift(table: Encodable, { columns }: Encoding): ColumnDrift[] {
  return featuresOf(table, columns)
    .flatMap((feature, index) => {
      const histograms = histogramsOf(table.name, feature, columns[index]);
      return histograms ? driftOf(table.name, feature, columns[index], histograms) : [];
    })
    .sort((a, b) => b.psi - a.psi);
}

/** `scores` are the probabilities of the favourable class. */
export function scoreDrift(baseline: Baseline, scores: Float32Array, approvals: number): ScoreDrift {
  const { knots, counts } = baseline.scores;
  const histograms = { before: counts, now: countByKnots(scores, knots) };
  return {
    score: numberStability(histograms, knots, (score) => `${percent(score)}%`),
    approved: { before: baseline.approved, now: approvals / scores.length },
  };
}
