// The kinds of chart in a report, drawn to SVG by Vega-Lite.
import { parse, View } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import { Markup } from "./html.ts";
import { ACCENT, CHART_THEME, FAINT, INK, MUTED, WARM } from "./style.ts";
import { percent } from "./table.ts";
import { printableLine } from "./text.ts";

type Layers = Extract<TopLevelSpec, { layer: unknown }>["layer"];

/** Half the page, axes included. */
const WIDTH = 446;
const ROW_HEIGHT = 28;
const PERCENT = ".1~%";

/** Vega keys plain objects by value, where a name such as "constructor" is taken; an invisible mark frees it. */
const labelOf = (name: string) => `${printableLine(name)}\u200b`;

const quantity = (field: string) => ({ field, type: "quantitative" as const });

async function draw(values: readonly object[], layer: Layers, height: number, width = WIDTH) {
  const autosize = { type: "fit-x", contains: "padding" } as const;
  const { spec } = compile({ data: { values }, layer, width, height, autosize }, { config: CHART_THEME });
  const view = new View(parse(spec), { renderer: "none" });
  try {
    return new Markup(await view.toSVG());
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

/** A row per name, with a dot on a bar for its interval. The axis spans at least `domain`. */
export function intervalChart(estimates: readonly Estimate[], domain: readonly number[], marker?: number) {
  const values = estimates.map((estimate) => ({
    ...estimate,
    name: labelOf(estimate.name),
    text: percent(estimate.value),
  }));
  const y = {
    field: "name",
    type: "nominal",
    sort: null,
    title: null,
    axis: { labelColor: INK, labelPadding: 12 },
  } as const;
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
      mark: { type: "text", align: "left", dx: 9 },
      encoding: { y, x: quantity("high"), text: { field: "text" } },
    },
  ];
  return draw(values, layers, ROW_HEIGHT * estimates.length);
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
}

const pointsOf = (series: readonly Series[]) =>
  series.flatMap(({ name, points }) =>
    points.flatMap(({ x, y }) => (y === null ? [] : [{ name: labelOf(name), x, y }])),
  );

const bySeries = { field: "name", type: "nominal", sort: null } as const;

export function lineChart(
  series: readonly Series[],
  { xTitle, marker, yFormat = PERCENT, fromZero = false }: LineOptions,
) {
  const encoding = {
    x: { ...quantity("x"), title: xTitle, scale: { zero: false }, axis: { grid: false } },
    y: { ...quantity("y"), title: null, scale: { zero: fromZero }, axis: { format: yFormat } },
    color: bySeries,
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
    { mark: { type: "line", point: { size: 36 } }, encoding: { ...position, color: bySeries } },
  ];
  return draw(pointsOf(series), layers, 220);
}

export interface TradeOff {
  readonly gap: number;
  readonly utility: number;
  readonly name?: string;
  readonly highlighted?: boolean;
}

/** Names stand to the right of their points, each pushed down until it clears the ones above. */
function placeNames(points: readonly TradeOff[], lineHeight: number, nameWidth: number) {
  const placed: (TradeOff & { nameAt: number })[] = [];
  for (const point of points.filter(({ name }) => name).toSorted((a, b) => b.utility - a.utility)) {
    const neighbours = placed.filter(({ gap }) => Math.abs(gap - point.gap) < nameWidth);
    const nameAt = Math.min(point.utility, ...neighbours.map((other) => other.nameAt - lineHeight));
    placed.push({ ...point, name: labelOf(point.name ?? ""), nameAt });
  }
  return placed;
}

/** Utility against gap, with a line along the front. The best corner is the top left. */
export function tradeOffChart(
  points: readonly TradeOff[],
  front: readonly TradeOff[],
  titles: { gap: string; utility: string },
) {
  const height = 320;
  const utilities = points.map(({ utility }) => utility);
  const span = Math.max(0.01, Math.max(...utilities) - Math.min(...utilities));
  const widestGap = Math.max(...points.map(({ gap }) => gap));
  const names = { values: placeNames(points, (span * 17) / height, widestGap / 4) };
  const x = { ...quantity("gap"), title: titles.gap, axis: { format: PERCENT }, scale: { domainMin: 0 } };
  const y = {
    ...quantity("utility"),
    title: titles.utility,
    axis: { format: PERCENT },
    scale: { zero: false, padding: 12 },
  };
  const color = { condition: { test: "datum.highlighted", value: WARM }, value: ACCENT };
  const layers: Layers = [
    {
      data: { values: front },
      mark: { type: "line", interpolate: "step-after", color: FAINT },
      encoding: { x, y },
    },
    {
      data: names,
      mark: { type: "rule", color: FAINT, x2Offset: 8 },
      encoding: { x, y, x2: { field: "gap" }, y2: { field: "nameAt" } },
    },
    { mark: "point", encoding: { x, y, color } },
    {
      data: names,
      mark: { type: "text", align: "left", dx: 10, limit: 120 },
      encoding: { x, y: quantity("nameAt"), text: { field: "name" } },
    },
  ];
  return draw(points, layers, height);
}
