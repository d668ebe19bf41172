// same-scores.mjs TOLERANCE FIRST.csv SECOND.csv: fails unless both give the same people the same scores.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import Papa from "papaparse";

const [tolerance, ...files] = process.argv.slice(2);
const [first, second] = files.map(
  (file) => Papa.parse(readFileSync(file, "utf8"), { header: true, skipEmptyLines: true }).data,
);

const idsOf = (rows) => rows.map((row) => Object.values(row)[0]);
assert(first.length > 0, `${files[0]} is empty`);
assert.deepEqual(idsOf(second), idsOf(first));
const largest = Math.max(...first.map((row, i) => Math.abs(row.score - second[i].score)));
assert(largest <= Number(tolerance), `${files.join(" and ")} differ by ${largest}`);
if (Number(tolerance) > 0) console.log(`  scores differ by ${largest.toExponential(1)} at most`);
