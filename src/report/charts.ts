// The kinds of chart in a report. Each is a standalone SVG image.
import { sum } from "../arrays.ts";
import type { Estimate, Interval } from "../metrics/index.ts";
import { printableLine } from "../printable.ts";
import { percent } from "../wording.ts";
import { html, type Markup, type Part } from "./html.ts";
import {
  type Axis,
  asNumber,
  asPercent,
  bottomAxis,
  dot,
  frame,
  LINE_HEIGHT,
  legend,
  level,
  line,
  linearAxis,
  logAxis,
  shortened,
  svg,
  text,
  textWidth,
  upright,
  uprightGrid,
  WIDTH,
  xIn,
} from "./plot.ts";
import { ACCENT, FAINT, INK, MUTED, PALETTE, WARM } from "./style.ts";
import { wrap } from "./table.ts";

const LABEL_CHARACTERS = 22;
const MAX_LABEL_LINES = 4;
const LABEL_WIDTH = 160;
const DASHED = { dashed: true };
const ERROR_BAR = { width: 2, opacity: 0.4 };

const given = (...values: (number | undefined)[]) => values.filter((value) => value !== undefined);

interface NamedEstimate extends Estimate {
  readonly name: string;
  readonly highlighted?: boolean;
}

/** A row for each name, over one axis, with the name on its left and a figure on its right. */
function rowFrame(named: readonly { readonly name: string; readonly figure: string }[], axis: Axis) {
  // Names such as those of intersectional groups take several lines, centred on their row.
  const labels = named.map(({ name }) =>
    wrap(printableLine(name), LABEL_CHARACTERS)
      .slice(0, MAX_LABEL_LINES)
      .map((part) => shortened(part, LABEL_WIDTH)),
  );
  const heights = labels.map((lines) => 10 + LINE_HEIGHT * lines.length);
  const left = Math.max(0, ...labels.flat().map(textWidth)) + 20;
  const area = { left, right: WIDTH - 60, top: 4, bottom: 4 + sum(heights) };
  const middles = heights.map((height, row) => area.top + sum(heights.slice(0, row)) + height / 2);
  const words = middles.map((y, row) => {
    const firstLine = y - (LINE_HEIGHT * (labels[row].length - 1)) / 2;
    return [
      labels[row].map((part, index) => text(part, [left - 12, firstLine + LINE_HEIGHT * index], "end", INK)),
      html`<g font-weight="600">${text(named[row].figure, [WIDTH - 6, y], "end", INK)}</g>`,
    ];
  });
  return {
    at: (value: number, row: number) => [xIn(area, axis, value), middles[row]] as const,
    marker: (value: number) => upright(area, xIn(area, axis, value), MUTED, DASHED),
    image: (...marks: Part[]) =>
      svg(area.bottom + 24, uprightGrid(area, axis), bottomAxis(area, axis), words, marks),
  };
}

/** A row per name, with a dot on a bar for its interval. The axis spans at least `domain`. */
export function intervalChart(
  estimates: readonly NamedEstimate[],
  domain: readonly number[],
  marked?: number,
): Markup {
  const { at, marker, image } = rowFrame(
    estimates.map(({ name, value }) => ({ name, figure: percent(value) })),
    linearAxis([...domain, ...estimates.flatMap(({ low, high }) => [low, high])], asPercent),
  );
  const rows = estimates.map(({ value, low, high, highlighted }, row) => {
    const colour = highlighted ? WARM : ACCENT;
    return [
      line([at(low, row), at(high, row)], colour, { width: 6, opacity: 0.35 }),
      dot(at(value, row), colour),
    ];
  });
  return image(given(marked).map(marker), rows);
}

/** A row per name, with a bar from 0. The axis spans at least `domain`. */
export function barChart(
  bars: readonly { readonly name: string; readonly value: number }[],
  format: (value: number) => string,
  domain: readonly number[] = [],
): Markup {
  const { at, image } = rowFrame(
    bars.map(({ name, value }) => ({ name, figure: format(value) })),
    linearAxis([0, ...domain, ...bars.map(({ value }) => value)], asNumber),
  );
  return image(
    bars.map(({ value }, row) =>
      line([at(0, row), at(value, row)], value < 0 ? WARM : ACCENT, { width: 12 }),
    ),
  );
}

interface SeriesPoint extends Partial<Interval> {
  readonly x: number;
  readonly y: number | null;
}

/** A point with `low` and `high` gets an error bar. */
export interface Series {
  readonly name: string;
  readonly points: readonly SeriesPoint[];
}

interface LineOptions {
  readonly xTitle: string;
  /** A dashed upright line. */
  readonly marker?: number;
  /** A dashed level line. */
  readonly limit?: number;
  /** Percentages by default; "~g" for plain numbers. */
  readonly yFormat?: "%" | "~g";
  readonly xFormat?: "%" | "~g";
  readonly fromZero?: boolean;
  /** Makes the x axis logarithmic, with these ticks. */
  readonly logTicks?: readonly number[];
}

const LABELS = { "%": asPercent, "~g": asNumber };

type Frame = ReturnType<typeof frame>;

const drawable = ({ points }: Series) =>
  points.flatMap(({ y, ...point }) => (y !== null && Number.isFinite(y) ? [{ ...point, y }] : []));

function seriesImage(
  series: readonly Series[],
  { area, at, axes, end }: Frame,
  guides: Part,
  dotted: boolean,
) {
  const colourOf = (index: number) => PALETTE[index % PALETTE.length];
  const marks = series.map(drawable).map((points, index) => {
    const colour = colourOf(index);
    const places = points.toSorted((a, b) => a.x - b.x).map(({ x, y }) => at(x, y));
    const bars = points.flatMap(({ x, low, high }) =>
      low === undefined || high === undefined ? [] : [line([at(x, low), at(x, high)], colour, ERROR_BAR)],
    );
    const hasDots = dotted || bars.length > 0 || points.length === 1;
    return [
      bars,
      line(places, colour, { width: 2 }),
      hasDots && places.map((place) => dot(place, colour, 3)),
    ];
  });
  const key = legend(
    series.map(({ name }, index) => ({ name, colour: colourOf(index) })),
    area.left,
    end,
  );
  return svg(key.end, axes, guides, marks, key.marks);
}

export function lineChart(series: readonly Series[], options: LineOptions): Markup {
  const { xTitle, marker, limit, xFormat = "~g", yFormat = "%", fromZero, logTicks } = options;
  const points = series.flatMap(drawable);
  const xs = [...points.map(({ x }) => x), ...given(marker)];
  const ys = [
    ...points.flatMap(({ y, low, high }) => given(y, low, high)),
    ...given(limit, fromZero ? 0 : undefined),
  ];
  const xAxis = logTicks ? logAxis(xs, logTicks, xTitle) : linearAxis(xs, LABELS[xFormat], xTitle);
  const plot = frame(xAxis, linearAxis(ys, LABELS[yFormat]), 170);
  const guides = [
    given(marker).map((x) => upright(plot.area, plot.at(x, 0)[0], MUTED, DASHED)),
    given(limit).map((y) => level(plot.area, plot.at(0, y)[1], WARM, DASHED)),
  ];
  return seriesImage(series, plot, guides, false);
}

/** Observed against predicted rates, over the diagonal on which a calibrated score lies. */
export function calibrationChart(series: readonly Series[]): Markup {
  const plot = frame(
    linearAxis([0, 1], asPercent, "Predicted"),
    linearAxis([0, 1], asPercent, "Observed"),
    220,
  );
  return seriesImage(series, plot, line([plot.at(0, 0), plot.at(1, 1)], FAINT, DASHED), true);
}

export interface TradeOff {
  readonly gap: number;
  readonly utility: number;
  readonly name?: string;
  readonly highlighted?: boolean;
  /** Error bars. */
  readonly gapInterval?: Interval;
  readonly utilityInterval?: Interval;
}

const NAME_HEIGHT = 16;

/** Names stand in a column right of the plot, each as level with its point as the others allow. */
function namesOf(named: readonly TradeOff[], { area, at }: Frame): Part {
  let y = Number.NEGATIVE_INFINITY;
  return named.map(({ gap, utility, name = "", highlighted }, index) => {
    const place = at(gap, utility);
    const leavingRoom = area.bottom - NAME_HEIGHT * (named.length - 1 - index);
    y = Math.min(leavingRoom, Math.max(place[1], y + NAME_HEIGHT));
    return [
      line([place, [area.right + 6, y]], highlighted ? WARM : MUTED, { width: 0.75, opacity: 0.6 }),
      text(shortened(name, WIDTH - area.right - 9), [area.right + 9, y], "start", highlighted ? WARM : INK),
    ];
  });
}

/** Utility against gap, with a line along the front and a dashed one at a gap's limit. Top left is best. */
export function tradeOffChart(
  points: readonly TradeOff[],
  front: readonly TradeOff[],
  titles: { readonly gap: string; readonly utility: string; readonly limit?: number },
): Markup {
  const ends = (value: number, interval?: Interval) => given(value, interval?.low, interval?.high);
  const gaps = points.flatMap(({ gap, gapInterval }) => ends(gap, gapInterval));
  const utilities = points.flatMap(({ utility, utilityInterval }) => ends(utility, utilityInterval));
  const named = points.filter(({ name }) => name).toSorted((a, b) => b.utility - a.utility);
  const nameWidth = Math.min(130, Math.max(10, ...named.map(({ name = "" }) => textWidth(name))));
  const plot = frame(
    linearAxis([0, ...gaps, ...given(titles.limit)], asPercent, titles.gap),
    linearAxis(
      utilities.flatMap((utility) => [utility - 0.002, utility + 0.002]),
      asPercent,
      titles.utility,
    ),
    Math.max(260, NAME_HEIGHT * named.length),
    nameWidth + 10,
  );
  const { area, at } = plot;
  const steps = front.flatMap(({ gap, utility }, index) => [
    at(gap, front[index - 1]?.utility ?? utility),
    at(gap, utility),
  ]);
  const marks = points
    .toSorted((a, b) => Number(a.highlighted ?? 0) - Number(b.highlighted ?? 0))
    .map(({ gap, utility, highlighted, gapInterval: across, utilityInterval: up }) => {
      const colour = highlighted ? WARM : ACCENT;
      return [
        across && line([at(across.low, utility), at(across.high, utility)], colour, ERROR_BAR),
        up && line([at(gap, up.low), at(gap, up.high)], colour, ERROR_BAR),
        dot(at(gap, utility), colour),
      ];
    });
  const limit = given(titles.limit).map((gap) => {
    const [x] = at(gap, 0);
    return [upright(area, x, WARM, DASHED), text("Limit", [x + 5, area.bottom - 10], "start", WARM)];
  });
  return svg(plot.end, plot.axes, limit, line(steps, MUTED, { width: 1.5 }), namesOf(named, plot), marks);
}
