// What the commands say, write and exit with under a policy.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Draws } from "../../src/draws.ts";
import { runNode } from "../support/processes.ts";

const MAIN = join(import.meta.dirname, "../../dist/cli/main.js");
const cwd = mkdtempSync(join(tmpdir(), "fprompt-policy-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const draws = new Draws(1);
const people = Array.from({ length: 1200 }, (_, row) => {
  const [sex, age] = [row % 2, row % 3 ? "old" : "young"];
  const [income, debt] = [draws.normal() + 0.7 * sex, draws.normal()];
  const repaid = income - debt + 0.5 * draws.normal() > 0 ? "yes" : "no";
  return [row, income, debt, sex, age, repaid, draws.uniform() < 0.5 ? "yes" : "no", income + draws.normal()];
});
writeFileSync(join(cwd, "people.csv"), ["id,income,debt,sex,age,repaid,coin,old", ...people].join("\n"));
writeFileSync(join(cwd, "links.csv"), people.map(([id]) => `${id},${(id + 7) % people.length}`).join("\n"));

const DEFAULTS = {
  nodes: "people.csv",
  id: "id",
  features: "income,debt",
  label: "repaid",
  sensitive: "sex",
  threads: 1,
};
let folders = 0;

function fprompt(command, line, changes = {}) {
  const out = join(cwd, `out${folders++}`);
  const data = Object.entries({ ...DEFAULTS, ...changes }).flatMap(([name, value]) => [
    `--${name}`,
    String(value),
  ]);
  const { status, stdout, stderr } = runNode([MAIN, command, ...data, ...line.split(" "), "--out", out], {
    cwd,
  });
  expect([0, 3], stderr).toContain(status);
  const page = readFileSync(join(out, "report.html"), "utf8").replaceAll("&#39;", "'");
  const text = page.slice(page.indexOf("In short") + 8).replace(/<[^>]*>/g, " ");
  const result = JSON.parse(readFileSync(join(out, "result.json"), "utf8"));
  const squeezed = (words) => words.replace(/\s+/g, " ").trim();
  return { status, stderr, out, result, terminal: squeezed(stdout), report: squeezed(text) };
}

function expectFirst({ terminal, report, result }, opening) {
  for (const text of [terminal, report, Object.values(result)[0][0]]) expect(text).toMatch(opening);
}

test("a limit that is met gives the verdict, the frontier and the incumbent", () => {
  const { status, terminal, report, result } = fprompt(
    "train",
    "--approve 0.4 --max-parity-gap 0.05 --incumbent old",
  );
  expect([status, result.alerts, result.policy.met]).toEqual([0, [], true]);
  const { frontier, chosen, rows, reason, incumbent } = result.policy;
  const [ours, theirs] = [frontier[chosen], incumbent].map(({ parity }) => (100 * parity).toFixed(1));
  for (const text of [terminal, report]) {
    expect(text).toMatch(new RegExp(`^Verdict Met. On ${rows} held-out rows: parity gap (${ours}|4.9)`));
    expect(text).toContain("Approve 40.0%, with a parity gap of at most 5.0 points.");
    expect(text).toContain(reason);
    expect(text).toContain(`its parity gap ${theirs} against this model's ${ours}`);
  }
  expect(report).toMatch(
    new RegExp(`Unmitigated 40.0 .* no .*Model ${chosen + 1}, chosen 40.0 [\\d. ]+ yes`),
  );
  expect(report).toContain("sex 0");
  expect(report).toContain("Calibration:");
  expect(report).toMatch(/Most telling alone: &#34;income&#34;/);
  expect(result.config).not.toHaveProperty("backbone");
  expect(report).not.toMatch(/pretrainEpochs|tokens/);
});

test.each([
  ["train", "--max-odds-gap 0"],
  ["search", "--max-odds-gap 0 --trials 2"],
  ["compare", "--max-odds-gap 0 --methods fprompt,mlp --runs 1 --epochs 20"],
])("%s says a missed limit first, and exits with 3", (command, line) => {
  const outcome = fprompt(command, line);
  expect([outcome.status, outcome.result.policy.met]).toEqual([3, false]);
  expectFirst(outcome, /^The limits are not met/);
  if (command === "train")
    expect(readFileSync(join(outcome.out, "model.safetensors")).length).toBeGreaterThan(0);
});

test("a comparison passes when one method meets the limits, and names those that miss", () => {
  const { status, terminal, result } = fprompt(
    "compare",
    "--max-parity-gap 0.05 --methods fprompt,mlp --runs 1 --epochs 50",
  );
  expect(status).toBe(0);
  expect(result.policy).toMatchObject({ met: true, metBy: ["fprompt"], missedBy: ["mlp"] });
  expect(terminal).toContain("They are missed by mlp.");
});

test("under --json, an alert goes to stderr", () => {
  const { terminal, stderr } = fprompt("train", "--method mlp --epochs 20 --max-parity-gap 0.01 --json");
  expect(JSON.parse(terminal).policy.met).toBe(false);
  expect(stderr).toMatch(/^warning: The limits are not met.*mlp does not aim at fairness/m);
});

test.each([
  ["train", "--max-gap 0.2"],
  ["search", "--trials 1"],
  ["compare", "--methods fprompt --runs 1"],
])("%s says first that decisions are no better than a constant model's", (command, line) => {
  const outcome = fprompt(command, `${line} --favourable yes`, { label: "coin" });
  expectFirst(outcome, /^[^.]* no better than a constant model's/);
  expect(outcome.terminal + outcome.report).not.toMatch(/Met\.|meets the four|At or above four|Unbeaten/);
});

test("a threshold per group says first that it reads groups, and stands beside adapter", () => {
  const outcome = fprompt("train", "--method threshold --pretrain-epochs 2 --epochs 30");
  expectFirst(outcome, /^These decisions read each person's group/);
  expect(Object.keys(outcome.result.yardsticks)).toEqual(["adapter", "constant"]);
});

test("a final model names its rows, shows each sensitive column, and says what the links added", () => {
  const { terminal, report, result } = fprompt("train", "--final --edges links.csv", {
    sensitive: "sex,age",
  });
  expect(result.audit.attributes.map(({ attribute }) => attribute)).toEqual(["sex", "age"]);
  expect(report).toMatch(/By sex:.*By age:.*By sex &#38; age:/);
  for (const text of [terminal, report]) {
    expect(text).toContain("A final model has no test rows");
    expect(text).not.toMatch(/(on|from|the) test rows|Test nodes/i);
    expect(text).toContain(`and ${(100 * result.runs[0].links.without).toFixed(1)} without them`);
  }
});

test("a search's report holds the settings that were chosen", () => {
  const { report } = fprompt("search", "--method mlp --space width=5 --space dropout=0.125 --epochs 20");
  expect(report).toMatch(/Settings .*methodOptions.dropout 0.125 .*width 5 /);
});

test.each(["train", "compare", "search"])("%s --help has a section for the policy", (command) => {
  const [section] = runNode([MAIN, command, "--help"]).stdout.match(/^Policy:\n.*?\n\n/ms);
  expect(section).toMatch(/--approve.*--max-parity-gap.*--min-ratio.*--limit-by/s);
});
