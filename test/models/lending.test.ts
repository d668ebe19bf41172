// Runs the blocks of docs/lending.md, each in a process of its own, and checks that they tell one story.
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { loadGraph } from "../../src/data/load.ts";
import { loadModel } from "../../src/model/model.ts";
import { train } from "../../src/study/train.ts";
import { writeReport } from "../../src/study/write-report.ts";
import { runNode, runProgram } from "../support/processes.ts";

const cwd = mkdtempSync(join(tmpdir(), "fprompt-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const COMMAND = 'fprompt() { node node_modules/fprompt/dist/cli/main.js "$@"; }; npx() { "$@"; }';
const shell = (script) => runProgram("bash", ["-ec", `${COMMAND}\n${script}`], { cwd });
const bytesOf = (name) => readFileSync(join(cwd, name));
const textOf = (name) => bytesOf(name).toString();
const rowsOf = (name) =>
  textOf(name)
    .trim()
    .split("\n")
    .map((line) => line.split(","));
const DATA = "--nodes people.csv --edges links.csv --id user_id --label repaid --sensitive gender";

let served = "";

beforeAll(() => {
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules/fprompt"));
  for (const [, language, code] of readFileSync("docs/lending.md", "utf8").matchAll(
    /^```(\w+)(?: no-run)?\n(.*?)^```/gms,
  )) {
    if (language === "sh") expect(shell(code)).toMatchObject({ status: 0 });
    else {
      const service = runNode(["--input-type=module", "-e", code], { cwd });
      expect(service).toMatchObject({ status: 0, stderr: "" });
      served = service.stdout;
    }
  }
});

test("predict on the training graph gives the scores that train wrote", () => {
  expect(readdirSync(join(cwd, "loans"))).toEqual([
    "model.safetensors",
    "predictions.csv",
    "report.html",
    "result.json",
  ]);
  expect(rowsOf("rescored.csv")).toHaveLength(4001);
  expect(rowsOf("rescored.csv")).toEqual(rowsOf("loans/predictions.csv").map((row) => row.toSpliced(1, 1)));
});

test("one at a time, applicants get the batch's scores and decisions", async () => {
  const model = await loadModel(join(cwd, "loans/model.safetensors"));
  const context = await model.context({ nodes: join(cwd, "people.csv"), edges: join(cwd, "links.csv") });
  const [header, ...applicants] = rowsOf("applicants.csv");
  const edges = rowsOf("applicant-links.csv").filter(([, other]) => Number(other.slice(1)) < 4000);
  const singles = applicants.map((cells) => {
    const links = edges.filter(([id]) => id === cells[0]).map(([, other]) => other);
    const row = Object.fromEntries(header.map((name, column) => [name, cells[column]]));
    const { score, prediction, reasons } = context.score(row, { links, reasons: 4 });
    return [cells[0], score, prediction, reasons[0]?.column ?? ""];
  });
  const [, ...decisions] = rowsOf("decisions.csv");
  expect(
    decisions.map(([id, score, prediction, reason]) => [id, Math.fround(Number(score)), prediction, reason]),
  ).toEqual(singles);
  const { prediction, reasons } = JSON.parse(served);
  expect([prediction, reasons[0].column]).toEqual(["no", "late_payments"]);
  model.dispose();
});

test("the policy is met, and this month's applicants have not drifted", () => {
  expect(JSON.parse(textOf("loans/result.json")).policy).toMatchObject({
    met: true,
    limits: { parity: 0.05 },
  });
  const { shifted, approved } = JSON.parse(textOf("drift/result.json"));
  expect(shifted).toEqual([]);
  expect(approved.before).toBeCloseTo(0.55, 1);
  expect(approved.now).toBe(rowsOf("decisions.csv").filter((row) => row[2] === "yes").length / 400);
  expect(textOf("drift/report.html")).toContain("No column has shifted");
});

test("the reviewer's audit gives the result's figures", () => {
  const review = JSON.parse(textOf("review/result.json"));
  const { reasons, ...figures } = JSON.parse(textOf("loans/result.json")).runs[0].test;
  expect(figures.auc).toBeGreaterThan(0.8);
  for (const [name, value] of Object.entries(figures)) expect(review[name], name).toBeCloseTo(value, 9);
});

test("the report holds the yardsticks, and the hashes of the data and the model", () => {
  const report = textOf("loans/report.html");
  for (const name of ["people.csv", "links.csv", "loans/model.safetensors"]) {
    expect(report).toContain(createHash("sha256").update(bytesOf(name)).digest("hex"));
  }
  for (const text of ["unmitigated", "constant"]) expect(report).toContain(text);
});

test("writeReport writes a training result's report", async () => {
  const graph = await loadGraph({
    nodes: join(cwd, "people.csv"),
    id: "user_id",
    label: "repaid",
    sensitive: "gender",
  });
  const result = await train(graph, { pretrainEpochs: 1, epochs: 10, threads: 1 });
  await writeReport(result, join(cwd, "own.html"));
  expect(textOf("own.html")).toContain("Training report");
  expect(textOf("own.html")).toContain(result.data.sha256);
});

test("a backbone goes from pretrain to train, and --profile leaves stdout to the result", () => {
  const { stdout, stderr } =
    shell(`fprompt pretrain ${DATA} --pretrain-epochs 5 --width 8 --out backbone.safetensors
    fprompt train ${DATA} --pretrained backbone.safetensors --epochs 10 --json --profile`);
  expect(JSON.parse(stdout).config).toMatchObject({ width: 8, pretrained: { name: "backbone.safetensors" } });
  expect(stderr).toMatch(/^Spmm +\d+ +[\d.]+ +[\d.]+$/m);
  expect(stderr).toContain("Matched 8 columns");
});

test.each([
  [`train ${DATA} --out people.csv`, /people.csv is not a folder/],
  [`train ${DATA} --learning-rate 1e30 --pretrain-epochs 1 --out loans`, /diverged/],
  [
    "predict --model loans/model.safetensors --nodes people.csv --edges links.csv --out people.csv",
    /overwrite the input/,
  ],
  [
    "predict --model people.csv --nodes people.csv --out rescored.csv",
    /people.csv is damaged or is not a safetensors/,
  ],
])("fprompt %s fails with one message, and changes no file", (command, message) => {
  const snapshot = () =>
    ["people.csv", "rescored.csv", "loans/model.safetensors", "loans/result.json"].map(textOf).join();
  const before = snapshot();
  const { status, stderr } = shell(`fprompt ${command}`);
  expect(status).toBe(1);
  expect(stderr.trim().split("\n").at(-1)).toMatch(message);
  expect(snapshot() === before).toBe(true);
});
