// Nothing is timed until it has given our result.

/** The tolerance is a share of the largest expected value. */
export function requireAgreement(
  what: string,
  found: ArrayLike<number>,
  expected: ArrayLike<number>,
  tolerance: number,
): void {
  if (found.length !== expected.length) {
    throw new Error(`${what} gave ${found.length} values, not ${expected.length}.`);
  }
  let largest = 0;
  for (let i = 0; i < expected.length; i++) largest = Math.max(largest, Math.abs(expected[i]));
  for (let i = 0; i < expected.length; i++) {
    if (!(Math.abs(found[i] - expected[i]) <= tolerance * largest)) {
      throw new Error(`${what} gave ${found[i]} at ${i}, not ${expected[i]}.`);
    }
  }
}
