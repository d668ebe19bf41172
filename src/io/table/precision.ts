// How precisely a feature's numbers are kept. Each value decides for itself, so that no row depends on another.

/** Float32 unless some value needs more. */
export type Numbers = Float32Array | Float64Array;

/** From here up float32 moves in steps of 1/8 or more, which would merge timestamps and long integers. */
export const LONG_NUMBER = 2 ** 20;

/** A long number stays exact, and any other is rounded to float32. */
export const keptNumber = (value: number) => (Math.abs(value) < LONG_NUMBER ? Math.fround(value) : value);

export const needsFloat64 = (kept: number) => Math.abs(kept - Math.fround(kept)) > 0;

/** The column that holds one given number. */
export function oneNumber(value: number): Numbers {
  const kept = keptNumber(value);
  return needsFloat64(kept) ? Float64Array.of(kept) : Float32Array.of(kept);
}
