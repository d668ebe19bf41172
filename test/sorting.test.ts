import fc from "fast-check";
import { expect, test } from "vitest";
import { orderOf } from "../src/sorting.ts";

/** Near ones differ only past float32's digits. */
const values = fc.array(
  fc.oneof(
    fc.double(),
    fc.constantFrom(0, -0, 1, -1, Number.NaN, Infinity, -Infinity),
    fc.integer({ min: -9, max: 9 }).map((step) => 1.7e12 + step),
  ),
  { maxLength: 60 },
);

const rising = (a, b) => +Number.isNaN(a) - +Number.isNaN(b) || +(a > b) - +(a < b);

test.each([Float32Array, Float64Array])("orderOf is a stable sort of a $name, with NaN last", (Kind) => {
  const property = fc.property(values, (given) => {
    const typed = Kind.from(given);
    const expected = [...typed.keys()].sort((a, b) => rising(typed[a], typed[b]));
    expect([...orderOf(typed)]).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
