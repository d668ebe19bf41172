// Utility against gap for the methods of a comparison, as standalone SVG images with error bars.
import {
  type GapName,
  METRIC_TITLES,
  type Metrics,
  summarise,
  tradeOffFront,
  type UtilityName,
} from "../metrics/index.ts";
import { type TradeOff, tradeOffChart } from "./charts.ts";
import { referenceOf } from "./comparison-tables.ts";
import { html, type Markup } from "./html.ts";
import { asPercent, dot, frame, legend, line, linearAxis, svg } from "./plot.ts";
import { PALETTE } from "./style.ts";
import type { ComparisonReport, MethodCurve } from "./types.ts";

export const CHANCE_AUC = 0.5;
const ERROR_BAR = { opacity: 0.35 };

export interface Axes {
  readonly utility: UtilityName;
  readonly gap: GapName;
}

/** None for constant scores, which would stretch the axes until the rest could not be told apart. */
function meanPoint(runs: readonly Metrics[], axes: Axes): Required<Omit<TradeOff, "name" | "highlighted">>[] {
  const summary = summarise(runs);
  const [{ mean: utility, std: up }, { mean: gap, std: across }] = [summary[axes.utility], summary[axes.gap]];
  if (utility === null || gap === null || summary.auc.mean === CHANCE_AUC) return [];
  const around = (mean: number, std: number | null) => ({
    low: Math.max(0, mean - (std ?? 0)),
    high: Math.min(1, mean + (std ?? 0)),
  });
  return [{ utility, gap, utilityInterval: around(utility, up), gapInterval: around(gap, across) }];
}

function titlesOf({ methods }: ComparisonReport, { utility, gap }: Axes) {
  const bars = methods[0]?.runs.length > 1 ? " (± 1 sample SD)" : "";
  return { utility: METRIC_TITLES[utility], gap: METRIC_TITLES[gap] + bars };
}

export const methodPoints = (report: ComparisonReport, axes: Axes): TradeOff[] =>
  report.methods.flatMap(({ name, runs }, index) =>
    meanPoint(runs, axes).map((point) => ({ ...point, name, highlighted: index === referenceOf(report) })),
  );

/** Each method at its own settings, with the front that no other beats. */
export function methodsFigure(report: ComparisonReport, axes: Axes): Markup {
  const points = methodPoints(report, axes);
  return tradeOffChart(points, tradeOffFront(points), titlesOf(report, axes));
}

const legendName = ({ name, weight, points }: MethodCurve) =>
  `${name}: ${weight} ${points[0].value} to ${points.at(-1)?.value}`;

/** A line through each method's points in the order of its weight, from a ring at the first. */
export function curvesFigure(report: ComparisonReport, axes: Axes): Markup {
  const curves = (report.curves ?? []).map((curve, index) => ({
    name: legendName(curve),
    colour: PALETTE[index % PALETTE.length],
    points: curve.points.flatMap(({ runs }) => meanPoint(runs, axes)),
  }));
  const all = curves.flatMap(({ points }) => points);
  const titles = titlesOf(report, axes);
  const utilities = all.flatMap(({ utilityInterval: { low, high } }) => [low, high]);
  const plot = frame(
    linearAxis([0, ...all.map(({ gapInterval }) => gapInterval.high)], asPercent, titles.gap),
    linearAxis(utilities, asPercent, titles.utility),
    260,
  );
  const { at } = plot;
  const bars = curves.map(({ colour, points }) =>
    points.map(({ gap, utility, gapInterval: across, utilityInterval: up }) => [
      line([at(across.low, utility), at(across.high, utility)], colour, ERROR_BAR),
      line([at(gap, up.low), at(gap, up.high)], colour, ERROR_BAR),
    ]),
  );
  const lines = curves.map(({ colour, points }) => {
    const places = points.map(({ gap, utility }) => at(gap, utility));
    const ring = places.slice(0, 1).map((first) => [dot(first, colour, 5), dot(first, "white", 3)]);
    return html`<g>${line(places, colour, { width: 2 })}${places.map((place) => dot(place, colour, 3))}${ring}</g>`;
  });
  const key = legend(curves, plot.area.left, plot.end);
  return svg(key.end, plot.axes, bars, lines, key.marks);
}

/** The text of an SVG file: the curves if the comparison has any, and otherwise a point for each method. */
export function tradeOffSvg(report: ComparisonReport, axes: Axes): string {
  return `${(report.curves?.length ? curvesFigure : methodsFigure)(report, axes).source}\n`;
}
