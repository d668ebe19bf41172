import { expect, test } from "vitest";
import { evaluate } from "../../src/metrics/index.ts";
import { formatDataSets, formatDifferences, formatMethods } from "../../src/report/index.ts";
import { decisionsOf, UNEQUAL } from "../metrics/cases.ts";

const base = evaluate(decisionsOf(UNEQUAL));
const method = (name, figures = {}) => ({
  name,
  runs: [0, 1].map(() => ({ ...base, auc: 0.7, ...figures })),
});
const rowOf = (latex, name) => latex.split("\n").find((line) => line.startsWith(`${name} &`));
const shapesOf = (latex) => [...latex.matchAll(/@\{\}l(r+)@/g)].map(([, columns]) => columns.length);

test("the highest utility and the smallest gap are bold, ties too, but not one decision for all", () => {
  const methods = [
    method("a", { accuracy: 0.8001, statisticalParity: 0.2 }),
    method("b", { accuracy: 0.7999, statisticalParity: 0.1 }),
    method("c", { accuracy: 0.7, statisticalParity: 0.3 }),
    method("everyone", { accuracy: 0.9, statisticalParity: 0, positiveRate: 1 }),
  ];
  const latex = formatMethods(methods, "latex", {
    columns: ["statisticalParity", "accuracy", "positiveRate"],
  });
  const boldIn = (name) => [...rowOf(latex, name).matchAll(/textbf\{(.*?)\}/g)].map(([, figure]) => figure);
  expect(methods.map(({ name }) => boldIn(name))).toEqual([["80.0"], ["10.0", "80.0"], [], []]);
  expect(rowOf(latex, "Method")).toBe("Method & $\\Delta$SP & Acc. & Pos. \\\\");
  expect(latex).toMatch(/^% .*sample standard deviation of 2 runs/m);
});

test("data sets stand side by side while they fit, each with its own best", () => {
  const dataSets = ["one", "two", "three"].map((name, index) => ({
    name,
    methods: [method("a", { accuracy: 0.6 }), method("b", { accuracy: index === 1 ? 0.7 : 0.5 })],
  }));
  dataSets[0].methods.push(method("only"));
  expect(shapesOf(formatDataSets(dataSets, "latex", {}))).toEqual([8, 4]);

  const narrow = formatDataSets(dataSets, "latex", { columns: ["accuracy"] });
  expect(shapesOf(narrow)).toEqual([3]);
  expect(
    rowOf(narrow, "b")
      .split(" & ")
      .map((cell) => cell.includes("textbf")),
  ).toEqual([false, false, true, false]);
  expect(rowOf(narrow, "only")).toMatch(/ & -- & -- \\\\$/);
  expect(formatDataSets(dataSets, "csv", { columns: ["auc"] })).toMatch(
    /^data,method,runs,aucMean,aucStd\none,a,2,0.7,0\n/,
  );
});

test("a long name wraps, and the columns that it crowds out go on below", () => {
  const latex = formatMethods([method("a very long name for one of the methods")], "latex");
  expect(latex).toContain("\\parbox");
  expect(shapesOf(latex)).toEqual([6, 2]);
});

test("an unknown column is refused with the known ones", () => {
  expect(() => formatMethods([method("a")], "latex", { columns: ["AUC"] })).toThrow(/one of accuracy, /);
});

test("an interval is never written as ±", () => {
  const ahead = { name: "b", runs: [0.71, 0.73].map((auc) => ({ ...base, auc })) };
  const text = formatDifferences([method("a"), ahead], "a");
  expect(text).toContain("+2.0 [-10.7, +14.7]");
  expect(text).not.toContain("±");
});
