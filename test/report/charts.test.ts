import { expect, test } from "vitest";
import { intervalChart, lineChart, tradeOffChart } from "../../src/report/charts.ts";

const numbersIn = (chart, pattern) =>
  [...chart.source.matchAll(pattern)].map((match) => match.slice(1).join(" ").split(" ").map(Number));
const dotsOf = (chart) => numbersIn(chart, /cx="(.*?)" cy="(.*?)"/g);
const dashesOf = (chart) => numbersIn(chart, /points="([^"]*)"[^>]*dasharray/g);
const barsOf = (chart) => numbersIn(chart, /points="([^"]*)"[^>]*opacity/g);

test("a dot stands over its tick", () => {
  const chart = intervalChart([{ name: "a", value: 0.4, low: 0.2, high: 0.6 }], [0, 1]);
  const tickAt = (label) => numbersIn(chart, new RegExp(`x="([\\d.]+)"[^>]*>${label}%`, "g"))[0][0];
  const [[x, y]] = dotsOf(chart);
  expect(x).toBe(tickAt(40));
  expect(barsOf(chart)).toEqual([[tickAt(20), y, tickAt(60), y]]);
});

test("error bars and limits lie on the points' own scale", () => {
  const points = [
    { x: 1, y: 0.1, low: 0.1, high: 0.3 },
    { x: 100, y: 0.3 },
  ];
  const lines = lineChart([{ name: "a", points }], { xTitle: "x", limit: 0.3, logTicks: [1, 10, 100] });
  const [first, second] = dotsOf(lines);
  expect(barsOf(lines)).toEqual([[...first, first[0], second[1]]]);
  expect(dashesOf(lines)[0][1]).toBe(second[1]);

  const trades = [
    { gap: 0.02, utility: 0.7, gapInterval: { low: 0.02, high: 0.05 } },
    { gap: 0.05, utility: 0.8 },
  ];
  const chart = tradeOffChart(trades, trades, { gap: "Gap", utility: "AUC", limit: 0.05 });
  const [fair, useful] = dotsOf(chart);
  expect(barsOf(chart)).toEqual([[...fair, useful[0], fair[1]]]);
  expect(dashesOf(chart)[0][0]).toBe(useful[0]);
  expect(useful[1]).toBeLessThan(fair[1]);
});

test.each([[[]], [[0]], [[0.3, 0.3]], [[0.1, Number.NaN]]])("the values %j make a whole image", (values) => {
  const chart = lineChart([{ name: "a", points: values.map((y, x) => ({ x, y })) }], { xTitle: "x" });
  expect(chart.source).toMatch(/^<svg xmlns=/);
  expect(chart.source).not.toMatch(/NaN|Infinity|undefined/);
});
