import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { writeOwnMethod } from "../support/own-method.ts";
import { runNode } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";

const ROOT = join(import.meta.dirname, "..", "..");
const PEOPLE = join(ROOT, "test", "fixtures", "format-1", "past.csv");
const QUICK = "--dataset synthetic --epochs 10 --threads 1";
const fprompt = (cwd, line, ...more) =>
  runNode([join(ROOT, "dist", "cli", "main.js"), ...line.split(" "), ...more], { cwd });

test("a module's method resumes, until it or a file that it imports is changed", () => {
  const folder = dirname(writeOwnMethod());
  const line = `compare --method ./mine.mjs --methods slow=mine.mjs --method-options slow.epochs=5 ${QUICK} --runs 1 --json --out out`;
  const first = fprompt(folder, line);
  expect(Object.keys(JSON.parse(first.stdout).methods)).toEqual(["mine", "slow", "constant"]);
  const again = fprompt(folder, line);
  expect([again.stdout, again.stderr]).toEqual([first.stdout, expect.stringContaining("Resumed: 3 of")]);

  writeFileSync(join(folder, "rate.mjs"), "export const learningRate = 0.5;");
  const changed = fprompt(folder, line);
  expect(changed.stderr).toContain("Resumed: 1 of");
  expect(changed.stdout).not.toBe(first.stdout);
});

test("search prints the module's path among the flags for train", () => {
  const { stdout } = fprompt(dirname(writeOwnMethod()), `search --method ./mine.mjs --trials 2 ${QUICK}`);
  expect(stdout.trim().split("\n").at(-1)).toContain("--method ./mine.mjs");
});

test("predict scores a model of one's own method, given its module", () => {
  const folder = dirname(writeOwnMethod());
  fprompt(folder, "train --method ./mine.mjs --id id --label repaid --epochs 10 --out out --nodes", PEOPLE);
  const line = "predict --model out/model.safetensors --out scores.csv";
  expect(fprompt(folder, `${line} --nodes`, PEOPLE).stderr).toMatch(/"mine".*--method/);
  expect(fprompt(folder, `${line} --method ./mine.mjs --nodes`, PEOPLE).status).toBe(0);
  expect(readFileSync(join(folder, "scores.csv"), "utf8").trim().split("\n")).toHaveLength(121);
});

test.each([
  ["mine", "", /--method mine: expected one of fprompt.*or a module's path/],
  ["./absent.mjs", "", /There is no file \.\/absent\.mjs/],
  ["./own.mjs", "export const a = 1;", /holds no method\. Write export default/],
  ["./own.mjs", "export default {", /could not be loaded: SyntaxError/],
])("--method %s holding %j is refused", (path, code, message) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "own.mjs"), code);
  expect(fprompt(folder, `train --method ${path} ${QUICK}`).stderr).toMatch(message);
});

test("a module that would import another copy of the package is refused", () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, "node_modules", "fprompt"), { recursive: true });
  writeFileSync(join(folder, "node_modules", "fprompt", "package.json"), "{}");
  writeFileSync(join(folder, "own.mjs"), "");
  expect(fprompt(folder, `train --method ./own.mjs ${QUICK}`).stderr).toMatch(/would import the fprompt in/);
});
