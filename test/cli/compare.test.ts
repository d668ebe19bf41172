import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drawSplit, SPLIT_NAMES, syntheticLending } from "../../src/data/index.ts";
import { runNode } from "../support/processes.ts";
import { dataDir } from "../support/real-data.ts";
import { scratchFolder } from "../support/scratch.ts";

const node = (...words) => runNode(words);
const QUICK = "--dataset synthetic --epochs 10 --pretrain-epochs 5 --threads 1";
const fprompt = (line, ...paths) =>
  node("dist/cli/main.js", ...line.split(" "), ...paths, ...QUICK.split(" "));
const reproduce = (line, path) =>
  node("--import", "tsx", "bench/reproduce/main.ts", ...line.split(" "), path);

test("compare writes every table, the report and the splits, and resumes from its folder", () => {
  const out = scratchFolder();
  const read = (name) => readFileSync(join(out, name), "utf8");
  const line =
    "compare --methods gpf,lean=fprompt --method-options lean.links=graph,lean.tokens=2,lean.skip=false --runs 2";
  const { stdout } = fprompt(`${line} --json --out`, out);
  expect(stdout).toBe(read("result.json"));
  const { methods } = JSON.parse(stdout);
  expect(Object.keys(methods)).toEqual(["gpf", "lean", "constant"]);
  expect(methods.lean.config).toMatchObject({ method: "fprompt", skip: false, methodOptions: { tokens: 2 } });
  expect(read("table.csv")).toContain(`\nlean,2,${methods.lean.summary.accuracy.mean},`);
  expect(read("table.tex")).toContain("\\begin{tabular}");
  expect(read("report.html")).toContain("<svg");

  const [header, ...rows] = read("splits.csv").trim().split("\n");
  expect(header).toBe("id,seed0,seed1");
  const split = Array.from(drawSplit(syntheticLending(), 1), (part) => SPLIT_NAMES[part]);
  expect(rows.map((row) => row.split(",")[2])).toEqual(split);

  const again = fprompt(`${line} --format markdown --out`, out);
  expect(again.stderr).toContain("Resumed: 6 of the results");
  expect(again.stdout).toBe(read("table.md"));

  expect(read("auc-parity.svg")).toMatch(/^<svg xmlns.*lean/s);
  const table = (results) => node("dist/cli/main.js", "table", "--columns", "auc", "--results", results);
  expect(table(`One=${out},${join(out, "result.json")}`).stdout).toMatch(
    /\{One\}.*synthetic.*\nMethod & AUC & AUC/s,
  );
  expect(table(join(out, "table.csv")).stderr).toMatch(/table.csv is not the result.json of fprompt compare/);
});

test("an option for a method that is not compared is refused in one line", () => {
  expect(fprompt("compare --methods gpf --method-options tokens=2")).toMatchObject({
    status: 1,
    stderr: "error: --method-options tokens: start it with one of the methods compared, as in gpf.tokens.\n",
  });
});

test("search prints its rule, and flags with which train gets the same result", () => {
  const out = scratchFolder();
  const { stdout } = fprompt(
    "search --space epsilon=none,0.7 --space skip=true,false --max-gap 0.1 --out",
    out,
  );
  expect(stdout).toMatch(/The rule is the best AUC with .* at\smost\s10.0\spoints/s);
  expect(readFileSync(join(out, "report.html"), "utf8")).toMatch(/Of 4 trials.*Utility against gap/s);
  const trained = JSON.parse(fprompt(`train --json ${stdout.trim().split("\n").at(-1)}`).stdout);
  expect(trained.summary).toEqual(JSON.parse(readFileSync(join(out, "result.json"), "utf8")).summary);
});

test("the example is under 60 lines, and its method halves the adapter's parity gap", () => {
  const example = "examples/new-method.ts";
  expect(readFileSync(example, "utf8").trimEnd().split("\n").length).toBeLessThan(60);
  const { stdout } = node("--import", "tsx", example);
  const meansOf = (name) =>
    stdout
      .match(new RegExp(`^${name} .*`, "m"))[0]
      .match(/[\d.]+(?= ±)/g)
      .map(Number);
  const [[, , auc, , , gap], [, , , , , unmitigatedGap]] = ["mean-matching", "adapter"].map(meansOf);
  expect(auc).toBeGreaterThan(75);
  expect(gap).toBeLessThan(unmitigatedGap / 2);
});

test("reproduce names the data sets that it lacks, and fetches none", () => {
  const empty = scratchFolder();
  const { status, stdout, stderr } = reproduce("--data-dir", empty);
  expect(status).toBe(0);
  expect(stdout.match(/^## Table \d/gm).map((title) => title.at(-1))).toEqual(["2", "3", "4", "5", "7", "8"]);
  expect(stderr).toMatch(/^Not in .*: credit, pokec-z, pokec-n, pokec-ba, pokec-tr/);
  expect(readdirSync(empty)).toEqual([]);
});

test.skipIf(!dataDir)("reproduce makes a table from the data at hand", () => {
  const { stdout } = reproduce(
    "--tables figure-2 --datasets pokec-ba --runs 1 --threads 1 --checkpoints",
    scratchFolder(),
  );
  expect(stdout).toMatch(/\| Fairness homophily \| 0\.9\d+ \| 0\.\d+ \|/);
});
