// `fprompt train`, as a user runs it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { randomValues, range } from "../support/matrices.ts";
import { runNode } from "../support/processes.ts";

const MAIN = join(import.meta.dirname, "../../dist/cli/main.js");
const cwd = mkdtempSync(join(tmpdir(), "fprompt-train-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const PARTS = ["train", "val", "train", "test"];
const [income, luck] = [1, 2].map((seed) => randomValues(240, seed));
const rows = range(240).map((i) => [
  `p${i}`,
  income[i],
  i % 3 ? "f" : "m",
  i === 5 ? "" : income[i] > luck[i] / 2 ? "yes" : "no",
  PARTS[i % 4],
]);
writeFileSync(join(cwd, "people.csv"), ["id,income,gender,repaid,part", ...rows].join("\n"));
writeFileSync(
  join(cwd, "links.csv"),
  range(239)
    .map((i) => `p${i},p${i + 1}`)
    .join("\n"),
);
writeFileSync(join(cwd, "stray.csv"), "p0,p1\np1,p2\np2,p999\n");

const DATA = {
  nodes: "people.csv",
  edges: "links.csv",
  id: "id",
  label: "repaid",
  sensitive: "gender",
  split: "part",
};
const argumentsFor = (flags) => [
  MAIN,
  "train",
  ...Object.entries({ ...DATA, "pretrain-epochs": 5, epochs: 60, ...flags }).flatMap(([name, value]) =>
    value === true ? `--${name}` : [`--${name}`, String(value)],
  ),
];
const fprompt = (flags) => runNode(argumentsFor(flags), { cwd });

test("--json prints result.json alone, and predictions.csv follows the input", () => {
  const { status, stdout } = fprompt({ json: true, runs: 2, out: "out" });
  expect(status).toBe(0);
  expect(stdout).toBe(readFileSync(join(cwd, "out/result.json"), "utf8"));
  const { config, runs, summary, policy } = JSON.parse(stdout);
  expect(config).toMatchObject({ method: "fprompt", epochs: 60, runs: 2 });
  expect(summary.auc.mean).toBeCloseTo((runs[0].test.auc + runs[1].test.auc) / 2);

  const [header, ...lines] = readFileSync(join(cwd, "out/predictions.csv"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  expect(header).toEqual(["id", "split", "score", "prediction"]);
  expect(lines.map(([id, split]) => [id, split])).toEqual(
    rows.map((row) => [row[0], row[3] === "" ? "unlabelled" : row[4]]),
  );
  expect(lines.map((line) => line[3])).toEqual(
    lines.map((line) => (Number(line[2]) >= policy.threshold ? "yes" : "no")),
  );
  const tested = range(240).filter((i) => lines[i][1] === "test");
  expect(tested.filter((i) => lines[i][3] === rows[i][3]).length / tested.length).toBeCloseTo(
    runs[0].test.accuracy,
  );
});

test.each([
  [{ nodes: "nobody.csv" }, /nobody\.csv/],
  [{ label: "repayed" }, /repayed/],
  [{ epochs: "many" }, /--epochs many/],
  [{ epoks: 3 }, /--epoks/],
  [{ edges: "stray.csv" }, /stray\.csv.*line 3.*p999/],
  [{ dataset: "german" }, /does not go with --dataset/],
])("%j gets one clear message", (flags, message) => {
  const { status, stdout, stderr } = fprompt(flags);
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test("Ctrl-C stops training and writes nothing", async () => {
  const child = spawn(
    process.execPath,
    argumentsFor({ "method-options": "links=graph", "pretrain-epochs": 1e9, out: "never" }),
    { cwd },
  );
  onTestFinished(() => child.kill("SIGKILL"));
  for await (const text of child.stderr.iterator({ destroyOnReturn: false }))
    if (String(text).includes("pre-training")) break;
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([130, null]);
  expect(existsSync(join(cwd, "never"))).toBe(false);
});
