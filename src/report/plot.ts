// What every chart is made of: axes, a frame that places values on them, marks and a legend, as SVG.
import { extent, nice, ticks } from "d3-array";
import widthOf from "string-width";
import { printableLine } from "../printable.ts";
import { html, type Markup, type Part } from "./html.ts";
import { FONT, INK, MUTED, RULE } from "./style.ts";

/** Half the page, axes included. */
export const WIDTH = 446;
export const LINE_HEIGHT = 14;
const TICK_COUNT = 5;
/** Of an average letter, in the widest of the usual fonts. */
const LETTER_WIDTH = 7;

export const textWidth = (text: string) => LETTER_WIDTH * widthOf(text);

/** Users' text on one line of at most `width` pixels. */
export function shortened(text: string, width: number): string {
  const line = printableLine(text);
  if (textWidth(line) <= width) return line;
  const letters = [...line].slice(0, width / LETTER_WIDTH);
  while (textWidth(`${letters.join("")}…`) > width) letters.pop();
  return `${letters.join("")}…`;
}

export interface Axis {
  readonly ticks: readonly number[];
  readonly title?: string;
  label(tick: number): string;
  /** From 0 at the axis's start to 1 at its end. */
  place(value: number): number;
}

export const asNumber = (value: number) => String(Number(value.toPrecision(10))).replace("-", "−");
export const asPercent = (fraction: number) => `${asNumber(100 * fraction)}%`;

function spanOf(values: readonly number[]): [number, number] {
  const [low = 0, high = 0] = extent(values.filter(Number.isFinite));
  if (high - low > 1e-9 * Math.abs(high)) return [low, high];
  return low === 0 ? [0, 1] : [low - Math.abs(low) / 10, high + Math.abs(high) / 10];
}

/** Runs between round numbers that hold all the values. */
export function linearAxis(values: readonly number[], label: Axis["label"], title?: string): Axis {
  const [low, high] = nice(...spanOf(values), 2 * TICK_COUNT);
  return {
    ticks: ticks(low, high, TICK_COUNT),
    title,
    label,
    place: (value) => (value - low) / (high - low),
  };
}

export function logAxis(values: readonly number[], marked: readonly number[], title: string): Axis {
  const [low, high] = spanOf([...values, ...marked].map(Math.log));
  return { ticks: marked, title, label: asNumber, place: (value) => (Math.log(value) - low) / (high - low) };
}

type Point = readonly [x: number, y: number];

const pixel = (value: number) => Math.round(10 * value) / 10;

export const text = (content: string, [x, y]: Point, anchor: "start" | "middle" | "end", colour = MUTED) =>
  html`<text x="${pixel(x)}" y="${pixel(y + 4)}" text-anchor="${anchor}" fill="${colour}">${content}</text>`;

export const dot = ([x, y]: Point, colour: string, radius = 4.5) =>
  html`<circle cx="${pixel(x)}" cy="${pixel(y)}" r="${radius}" fill="${colour}"/>`;

interface Stroke {
  readonly width?: number;
  readonly dashed?: boolean;
  readonly opacity?: number;
}

export const line = (points: readonly Point[], colour: string, { width = 1, dashed, opacity }: Stroke = {}) =>
  html`<polyline points="${points.flat().map(pixel).join(" ")}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-linejoin="round"${dashed && html` stroke-dasharray="4 3"`}${opacity !== undefined && html` opacity="${opacity}"`}/>`;

/** The rectangle that holds the marks. */
export interface Area {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

export const xIn = ({ left, right }: Area, axis: Axis, value: number) =>
  left + (right - left) * axis.place(value);

export const upright = ({ top, bottom }: Area, x: number, colour: string, stroke?: Stroke) =>
  line(
    [
      [x, top],
      [x, bottom],
    ],
    colour,
    stroke,
  );

export const level = ({ left, right }: Area, y: number, colour: string, stroke?: Stroke) =>
  line(
    [
      [left, y],
      [right, y],
    ],
    colour,
    stroke,
  );

/** Labels every tick that leaves room for the text. */
export function bottomAxis(area: Area, axis: Axis): Part {
  const { left, right, bottom } = area;
  const labels = axis.ticks.map(axis.label);
  const stride =
    Math.ceil(((Math.max(...labels.map(textWidth)) + 4) * (labels.length - 1)) / (right - left)) || 1;
  return [
    axis.ticks.map(
      (tick, index) =>
        index % stride === 0 && text(labels[index], [xIn(area, axis, tick), bottom + 13], "middle"),
    ),
    axis.title !== undefined &&
      text(shortened(axis.title, right - left), [(left + right) / 2, bottom + 32], "middle"),
  ];
}

export const uprightGrid = (area: Area, axis: Axis): Part =>
  axis.ticks.map((tick) => upright(area, xIn(area, axis, tick), RULE));

/** Two axes around an area of the given height, with `margin` pixels left free on the right. */
export function frame(x: Axis, y: Axis, height: number, margin = 20) {
  const labelWidth = Math.max(...y.ticks.map((tick) => textWidth(y.label(tick))));
  const left = labelWidth + 16 + (y.title === undefined ? 0 : 20);
  const area = { left, right: WIDTH - margin, top: 10, bottom: 10 + height };
  const at = (across: number, up: number): Point => [
    xIn(area, x, across),
    area.bottom - height * y.place(up),
  ];
  const axes = [
    y.ticks.map((tick) => {
      const [, place] = at(0, tick);
      return [level(area, place, RULE), text(y.label(tick), [left - 8, place], "end")];
    }),
    y.title !== undefined &&
      html`<g transform="rotate(-90)">${text(shortened(y.title, height), [-area.top - height / 2, 9], "middle")}</g>`,
    bottomAxis(area, x),
  ];
  return { area, at, axes, end: area.bottom + 42 };
}

/** Names beside their colours, in as many lines from `top` down as they need. A radius makes a dot. */
export function legend(
  entries: readonly { name: string; colour: string; radius?: number }[],
  left: number,
  top: number,
) {
  let [x, y] = [left, top + 12];
  const marks = entries.map(({ name, colour, radius }) => {
    const label = shortened(name, WIDTH - left - 20);
    if (x > left && x + 20 + textWidth(label) > WIDTH) [x, y] = [left, y + LINE_HEIGHT + 4];
    const mark = [
      radius
        ? dot([x + 8, y], colour, radius)
        : line(
            [
              [x, y],
              [x + 14, y],
            ],
            colour,
            { width: 3 },
          ),
      text(label, [x + 20, y], "start", INK),
    ];
    x += 36 + textWidth(label);
    return mark;
  });
  return { marks, end: entries.length > 0 ? y + 10 : top };
}

/** A whole image, which can also be saved as a file. */
export const svg = (height: number, ...parts: Part[]): Markup =>
  html`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="${FONT}" font-size="12">${parts}</svg>`;
