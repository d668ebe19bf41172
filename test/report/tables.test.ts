import { expect, test } from "vitest";
import { evaluate } from "../../src/metrics/index.ts";
import { formatMethods } from "../../src/report/index.ts";
import { decisionsOf, UNEQUAL } from "../metrics/cases.ts";

const run = evaluate(decisionsOf(UNEQUAL));
const runs = [0.5, 0.75].map((accuracy) => ({ ...run, accuracy }));
const format = (name, kind) => formatMethods([{ name, runs }], kind);

test("the terminal table has percentages, aligned, and says why one is missing", () => {
  const lines = format("a\u001b[2J\nb", "terminal").split("\n");
  const rule = lines.findIndex((line) => line.startsWith("─"));
  expect(lines[rule + 1]).toMatch(/^a\\u001b\[2J\\u000ab +62.5 ± 17.7 +65.0 ± 0.0 +– /);
  expect(lines[rule + 1]).toHaveLength(lines[rule].length);
  expect(lines).toContain("AUC: There are decisions but no scores.");
});

test("wide characters keep the columns aligned", () => {
  const [narrow, wide] = ["abcdefgh", "女性男性"].map((name) => format(name, "terminal").replace(name, ""));
  expect(wide).toBe(narrow);
});

test("one run has no deviation", () => {
  expect(formatMethods([{ name: "a", runs: [run] }])).not.toContain("±");
});

test("names stay text in Markdown and LaTeX", () => {
  expect(format("a|<b>", "markdown")).toContain("| a\\|\\<b\\> | 62.5 ± 17.7 |");
  expect(format("\\input{a_b}&%", "latex")).toContain(
    "\\textbackslash{}input\\{a\\_b\\}\\&\\% & 62.5{\\tiny$\\pm$17.7} &",
  );
});

test("CSV and JSON hold fractions", () => {
  expect(format("=a", "csv")).toMatch(
    /^method,runs,accuracyMean,accuracyStd,.*\n"'=a",2,0.625,0.1767\d+,[\d.]+,0,,,/,
  );
  expect(JSON.parse(format("a", "json")).methods.a.summary.accuracy).toEqual({
    mean: 0.625,
    std: Math.sqrt(2 * 0.125 ** 2),
  });
});
