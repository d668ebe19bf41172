// The kinds of chart in a report, drawn to SVG by Vega-Lite.
import { logger, parse, View, Warn } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import { printableLine } from "../printable.ts";
import { percent } from "../wording.ts";
import { Markup } from "./html.ts";
import { ACCENT, CHART_THEME, FAINT, INK, MUTED, WARM } from "./style.ts";
import { wrap } from "./table.ts";

type Layers = Extract<TopLevelSpec, { layer: unknown }>["layer"];

/** Half the page, axes included. */
const WIDTH = 446;
const LINE_HEIGHT = 13;
const LABEL_CHARACTERS = 18;
const MAX_LABEL_LINES = 4;
const LEGEND_CHARACTERS = 21;
const NAME_HEIGHT = 16;
const RIGHT_EDGE = { value: "width" } as const;
const PERCENT = ".1~%";

/** Vega keys plain objects by value, where a name such as "constructor" is taken; an invisible mark frees it. */
const labelOf = (name: string) => `${printableLine(name)}\u200b`;

const quantity = (field: string) => ({ field, type: "quantitative" as const });

async function draw(values: readonly object[], layer: Layers, height: number) {
  const autosize = { type: "fit-x", contains: "padding" } as const;
  const { spec } = compile(
    { data: { values }, layer, width: WIDTH, height, autosize },
    { config: CHART_THEME },
  );
  // Vega only logs what goes wrong, and would hand over a broken chart.
  const problems: unknown[] = [];
  const log = logger(Warn, undefined, (method, _, [problem]) =>
    method === "error" ? problems.push(problem) : console.warn(problem),
  );
  const view = new View(parse(spec), { renderer: "none", logger: log, logLevel: Warn });
  try {
    const svg = await view.toSVG();
    if (problems.length > 0) throw new AggregateError(problems, "A chart could not be drawn.");
    return new Markup(svg);
  } finally {
    view.finalize();
  }
}

function markerAt(x: number | undefined): Layers {
  if (x === undefined) return [];
  const mark = { type: "rule" as const, color: MUTED, strokeDash: [4, 3] };
  return [{ data: { values: [{ x }] }, mark, encoding: { x: quantity("x") } }];
}

export interface Estimate {
  readonly name: string;
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

const LABEL_LINES = `slice(split(datum.value, '\\n'), 0, ${MAX_LABEL_LINES})`;

/** Names such as those of intersectional groups take several lines, centred on their row. */
const WRAPPED_LABELS = {
  labelColor: INK,
  labelPadding: 12,
  labelExpr: LABEL_LINES,
  labelLineHeight: LINE_HEIGHT,
  labelOffset: { expr: `(1 - length(${LABEL_LINES})) * ${LINE_HEIGHT / 2}` },
};

/** A row per name, with a dot on a bar for its interval. The axis spans at least `domain`. */
export function intervalChart(estimates: readonly Estimate[], domain: readonly number[], marker?: number) {
  const values = estimates.map((estimate) => ({
    ...estimate,
    name: wrap(labelOf(estimate.name), LABEL_CHARACTERS).join("\n"),
    text: percent(estimate.value),
  }));
  const lineCount = Math.min(MAX_LABEL_LINES, Math.max(...values.map(({ name }) => name.split("\n").length)));
  const y = { field: "name", type: "nominal", sort: null, title: null, axis: WRAPPED_LABELS } as const;
  const ends = [...domain, ...estimates.flatMap(({ low, high }) => [low, high])];
  const x = {
    ...quantity("low"),
    title: null,
    axis: { format: PERCENT },
    scale: { domain: [Math.min(...ends), Math.max(...ends)], nice: true },
  };
  const layers: Layers = [
    {
      mark: { type: "rule", color: ACCENT, opacity: 0.35, strokeWidth: 6 },
      encoding: { y, x, x2: { field: "high" } },
    },
    ...markerAt(marker),
    { mark: { type: "point", color: ACCENT }, encoding: { y, x: quantity("value") } },
    {
      mark: { type: "text", align: "right", dx: 48, fontWeight: 600 },
      encoding: { y, x: RIGHT_EDGE, text: { field: "text" } },
    },
  ];
  return draw(values, layers, LINE_HEIGHT * (lineCount + 1) * estimates.length);
}

export interface Series {
  readonly name: string;
  readonly points: readonly { readonly x: number; readonly y: number | null }[];
}

interface LineOptions {
  readonly xTitle: string;
  /** A dashed upright line. */
  readonly marker?: number;
  readonly yFormat?: string;
  readonly fromZero?: boolean;
  /** Makes the x axis logarithmic, with these ticks. */
  readonly logTicks?: readonly number[];
}

const pointsOf = (series: readonly Series[]) =>
  series.flatMap(({ name, points }) =>
    points.flatMap(({ x, y }) => (y === null ? [] : [{ name: labelOf(name), x, y }])),
  );

function bySeries(series: readonly Series[]) {
  const fitsInPairs = series.every(({ name }) => name.length <= LEGEND_CHARACTERS);
  return { field: "name", type: "nominal", sort: null, legend: { columns: fitsInPairs ? 2 : 1 } } as const;
}

export function lineChart(
  series: readonly Series[],
  { xTitle, marker, yFormat = PERCENT, fromZero = false, logTicks }: LineOptions,
) {
  const encoding = {
    x: {
      ...quantity("x"),
      title: xTitle,
      scale: logTicks ? { type: "log" as const, nice: false } : { zero: false },
      axis: { grid: false, ...(logTicks && { values: [...logTicks] }) },
    },
    y: { ...quantity("y"), title: null, scale: { zero: fromZero }, axis: { format: yFormat } },
    color: bySeries(series),
  };
  const point = series.every(({ points }) => points.length === 1);
  return draw(pointsOf(series), [{ mark: { type: "line", point }, encoding }, ...markerAt(marker)], 170);
}

/** Observed against predicted rates, over the diagonal on which a calibrated score lies. */
export function calibrationChart(series: readonly Series[]) {
  const axis = (field: string, title: string) => ({ ...quantity(field), title, axis: { format: PERCENT } });
  const position = { x: axis("x", "Predicted"), y: axis("y", "Observed") };
  const diagonal = { values: [0, 1].map((end) => ({ x: end, y: end })) };
  const layers: Layers = [
    {
      data: diagonal,
      mark: { type: "line", color: FAINT, strokeDash: [4, 3], strokeWidth: 1 },
      encoding: position,
    },
    { mark: { type: "line", point: { size: 36 } }, encoding: { ...position, color: bySeries(series) } },
  ];
  return draw(pointsOf(series), layers, 220);
}

export interface TradeOff {
  readonly gap: number;
  readonly utility: number;
  readonly name?: string;
  readonly highlighted?: boolean;
}

/** Names stand in a column right of the plot, each as level with its point as the others allow. */
function placeNames(points: readonly TradeOff[], lowest: number, lineHeight: number) {
  const named = points.filter(({ name }) => name).toSorted((a, b) => b.utility - a.utility);
  let above = Number.POSITIVE_INFINITY;
  return named.map((point, index) => {
    const leavingRoom = lowest + lineHeight * (named.length - 1 - index);
    above = Math.max(leavingRoom, Math.min(point.utility, above - lineHeight));
    return { ...point, name: labelOf(point.name ?? ""), nameAt: above };
  });
}

/** Utility against gap, with a line along the front. The best corner is the top left. */
export function tradeOffChart(
  points: readonly TradeOff[],
  front: readonly TradeOff[],
  titles: { gap: string; utility: string },
) {
  const height = Math.max(280, NAME_HEIGHT * points.filter(({ name }) => name).length);
  const utilities = points.map(({ utility }) => utility);
  const [lowest, highest] = [Math.min(...utilities) - 0.002, Math.max(...utilities) + 0.002];
  const names = { values: placeNames(points, lowest, ((highest - lowest) * NAME_HEIGHT) / height) };
  const x = { ...quantity("gap"), title: titles.gap, axis: { format: PERCENT }, scale: { zero: true } };
  const scale = { domain: [lowest, highest], zero: false, nice: false };
  const y = { ...quantity("utility"), title: titles.utility, axis: { format: PERCENT }, scale };
  const color = { condition: { test: "datum.highlighted", value: WARM }, value: ACCENT };
  const layers: Layers = [
    {
      data: { values: front },
      mark: { type: "line", interpolate: "step-after", color: MUTED, strokeWidth: 1.5 },
      encoding: { x, y },
    },
    {
      data: names,
      mark: { type: "rule", color: FAINT, strokeDash: [2, 2], x2Offset: 6 },
      encoding: { x, y, x2: RIGHT_EDGE, y2: { field: "nameAt" } },
    },
    { mark: "point", encoding: { x, y, color } },
    {
      data: names,
      mark: { type: "text", align: "left", dx: 9, limit: 130 },
      encoding: { x: RIGHT_EDGE, y: quantity("nameAt"), text: { field: "name" } },
    },
  ];
  return draw(points, layers, height);
}
