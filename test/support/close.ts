import { expect } from "vitest";

/** Each value must be within `tolerance` of the expected one, relative to the largest of them or to 1. */
export function expectClose(actual, expected, tolerance = 1e-5, what = "values") {
  expect(actual.length, `number of ${what}`).toBe(expected.length);
  const scale = Array.from<number>(expected).reduce(
    (largest, value) => Math.max(largest, Math.abs(value)),
    1,
  );
  const wrong = Array.from<number>(actual).findIndex(
    (value, i) => !(Math.abs(value - expected[i]) <= tolerance * scale),
  );
  expect(wrong, `${what}: at ${wrong}, ${actual[wrong]} should be ${expected[wrong]}`).toBe(-1);
}
