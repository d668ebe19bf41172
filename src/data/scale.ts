// How a number, or a category's indicator, is shifted and stretched into a feature.
import { z } from "zod";

/** x becomes ((log ? signedLog(x) : x) − centre) × factor, and a missing x becomes `missing`. */
export const scaleSchema = z.strictObject({
  log: z.boolean(),
  centre: z.number(),
  factor: z.number(),
  missing: z.number(),
});

export const scalingSchema = z.enum(["rank", "robust", "min-max", "none"]);

export type Scale = z.infer<typeof scaleSchema>;
export type Scaling = z.infer<typeof scalingSchema>;

/** Twice a normal distribution's kurtosis. */
const HEAVY_TAIL = 6;
/** A deviation counts as at least this share of the range, so that rare values stay of a moderate size. */
export const LEAST_DEVIATION = 1 / 12;

const signedLog = (value: number) => (value < 0 ? -Math.log(1 - value) : Math.log(1 + value));

export function scaled(value: number, { log, centre, factor, missing }: Scale): number {
  return Number.isNaN(value) ? missing : ((log ? signedLog(value) : value) - centre) * factor;
}

/** The same, with a blank as 0 and not as the mean. */
export const blankAsZero = (own: Scale): Scale => ({ ...own, missing: -own.centre * own.factor });

export function fitScale(values: Float32Array, scaling: Scaling): Scale {
  const raw = moments(values);
  if (scaling === "none") return scale(false, 0, 1, raw.mean || 0);
  if (!(raw.max > raw.min)) return scale(false, 0, 0, 0);
  if (scaling === "min-max" || raw.twoValued) return twoValueScale(raw.min, raw.max, raw.mean, scaling);

  const logged = raw.kurtosis > HEAVY_TAIL ? moments(values.map(signedLog)) : raw;
  const log = logged.kurtosis < 0.75 * raw.kurtosis;
  const { min, max, mean, deviation } = log ? logged : raw;
  return scale(log, mean, 1 / Math.max(deviation, (max - min) * LEAST_DEVIATION), mean);
}

/** Puts the extremes 2 apart. An even 0/1 column then has deviation 1, and a rare one stays small. */
export function twoValueScale(min: number, max: number, mean: number, scaling: Scaling): Scale {
  if (scaling === "none") return scale(false, 0, 1, mean);
  return scale(false, scaling === "min-max" ? (min + max) / 2 : mean, 2 / (max - min), mean);
}

/** Rounding to float32 hides the last bits of a sum, which depend on the order of the rows. */
function scale(log: boolean, exactCentre: number, exactFactor: number, mean: number): Scale {
  const centre = Math.fround(exactCentre);
  const factor = Math.fround(Math.min(exactFactor, 1e38));
  return { log, centre, factor, missing: (Math.fround(mean) - centre) * factor };
}

function moments(values: Float32Array) {
  let [count, total, min, max] = [0, 0, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Number.isNaN(value)) continue;
    count++;
    total += value;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  const mean = total / count;
  let [second, fourth, between] = [0, 0, 0];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Number.isNaN(value)) continue;
    const square = (value - mean) * (value - mean);
    second += square;
    fourth += square * square;
    between += (value - min) * (max - value);
  }
  const deviation = Math.sqrt(second / count);
  return { min, max, mean, deviation, kurtosis: (count * fourth) / second ** 2, twoValued: between === 0 };
}
