import { expect, test } from "vitest";
import { toCsv } from "../../src/storage/write-csv.ts";

test.each([
  ["=1+1", `"'=1+1"`],
  ["@cmd\nmore", `"'@cmd\nmore"`],
  ["-2+3", `"'-2+3"`],
  ["+49", `"'+49"`],
  ["'=x", `"''=x"`],
  ["-1", "-1"],
  ["-1.5e-3", "-1.5e-3"],
  [-0.25, "-0.25"],
  ["a,b", '"a,b"'],
  ["007", "007"],
])("%j is written as %j", (cell, written) => {
  expect(toCsv(["id", "n"], [[cell, null]])).toBe(`id,n\n${written},\n`);
});
