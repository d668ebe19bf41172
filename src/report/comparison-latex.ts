// Methods against metrics as LaTeX that needs only booktabs, and is no wider than the text of an `article`.
import widthOf from "string-width";
import { sum } from "../arrays.ts";
import { GAP_NAMES, METRIC_TITLES, type MetricName, type Spread, type Summary } from "../metrics/index.ts";
import { printableLine } from "../printable.ts";
import { NO_VALUE, percent } from "../wording.ts";
import type { MethodRuns } from "./types.ts";

export interface SummarisedMethod {
  readonly name: string;
  readonly runCount: number;
  readonly measuredOn?: MethodRuns["measuredOn"];
  readonly summary: Summary;
}

export interface SummarisedData {
  /** A table of one data set needs none. */
  readonly name?: string;
  readonly methods: readonly SummarisedMethod[];
}

/** In points, for Computer Modern at 8 points with deviations at 5. */
const WIDTHS = { text: 345, letter: 4.5, digit: 4.9, smallDigit: 3.4, point: 2.4, sign: 7.5, between: 3 };
/** Longer names wrap. */
const MOST_NAME_WIDTH = 110;

const HEADINGS: Record<MetricName, string> = {
  accuracy: "Acc.",
  balancedAccuracy: "BAcc.",
  auc: "AUC",
  f1: "F1",
  positiveRate: "Pos.",
  statisticalParity: "ΔSP",
  equalOpportunity: "ΔEO",
  equalizedOdds: "ΔOdds",
};
const HEADING_LETTER = 5.6;

const SYMBOLS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "[": "{[}",
  "*": "{*}",
  "±": "$\\pm$",
  "–": "--",
  Δ: "$\\Delta$",
};

const escaped = (text: string) =>
  printableLine(text).replace(/[\\~^<>|[*±–Δ&%$#_{}]/g, (symbol) => SYMBOLS[symbol] ?? `\\${symbol}`);

interface Cell {
  readonly latex: string;
  readonly width: number;
}

/** A heading, and then a cell for each method. */
type Column = readonly Cell[];

/** Columns under one data set's name. */
interface Block {
  readonly name?: string;
  readonly columns: readonly Column[];
}

function cellOf({ mean, std }: Spread, runCount: number, isBest: boolean): Cell {
  const digits = (fraction: number | null) => percent(fraction).length - 1;
  const figure = isBest ? `\\textbf{${percent(mean)}}` : escaped(percent(mean));
  const width = WIDTHS.digit * digits(mean) + WIDTHS.point;
  if (mean === null || runCount === 1) return { latex: figure, width };
  return {
    latex: `${figure}{\\tiny$\\pm$${percent(std)}}`,
    width: width + WIDTHS.sign + WIDTHS.smallDigit * digits(std),
  };
}

/** As printed, so that ties are all bold. One decision for everyone has no gap at all, and does not compete. */
function isBest(method: SummarisedMethod, methods: readonly SummarisedMethod[], metric: MetricName): boolean {
  const competes = ({ summary }: SummarisedMethod) =>
    summary[metric].mean !== null && summary.positiveRate.mean !== 0 && summary.positiveRate.mean !== 1;
  const sign = GAP_NAMES.some((gap) => gap === metric) ? -1 : 1;
  const merit = ({ summary }: SummarisedMethod) => sign * Number(percent(summary[metric].mean));
  const rivals = methods.filter((rival) => rival.name !== "constant" && competes(rival));
  if (metric === "positiveRate" || rivals.length < 2 || !rivals.includes(method)) return false;
  return rivals.every((rival) => merit(rival) <= merit(method));
}

function columnOf({ methods }: SummarisedData, names: readonly string[], metric: MetricName): Column {
  const cells = names.map((name) => {
    const method = methods.find((one) => one.name === name);
    if (!method) return { latex: escaped(NO_VALUE), width: WIDTHS.letter };
    return cellOf(method.summary[metric], method.runCount, isBest(method, methods, metric));
  });
  const heading = HEADINGS[metric];
  return [{ latex: escaped(heading), width: HEADING_LETTER * heading.length }, ...cells];
}

const columnsWidth = (columns: readonly Column[]) =>
  sum(columns.map((cells) => WIDTHS.between + Math.max(...cells.map(({ width }) => width))));

/** Keeps the order, and starts a new row whenever the next item would not fit. */
function inRows<Item>(items: readonly Item[], room: number, width: (row: Item[]) => number): Item[][] {
  const rows: Item[][] = [];
  for (const item of items) {
    const last = rows.at(-1);
    if (last && width([...last, item]) <= room) last.push(item);
    else rows.push([item]);
  }
  return rows;
}

/** A name that is wider than its columns wraps above them. */
function titleOf({ name = "", columns }: Block): string {
  const room = Math.floor(columnsWidth(columns) - WIDTHS.between);
  const fits = WIDTHS.letter * widthOf(name) <= room;
  const title = fits ? escaped(name) : `\\parbox[b]{${room}pt}{\\centering ${breakable(name)}}`;
  return `\\multicolumn{${columns.length}}{c}{${title}}`;
}

/** Paths and labels have few spaces. */
const breakable = (name: string) =>
  name
    .split(/(?<=[/_=-])/)
    .map(escaped)
    .join("\\allowbreak{}");

function tabular(blocks: readonly Block[], nameCells: readonly string[]): string {
  const columns = blocks.flatMap((block) => block.columns);
  const line = (cells: readonly string[]) => `${cells.join(" & ")} \\\\`;
  const [heading, ...body] = ["Method", ...nameCells].map((name, row) =>
    line([name, ...columns.map((cells) => cells[row].latex)]),
  );
  let last = 1;
  const rules = blocks.map(({ columns: { length } }) => {
    last += length;
    return `\\cmidrule(l){${last - length + 1}-${last}}`;
  });
  const titles = blocks[0].name === undefined ? [] : [line(["", ...blocks.map(titleOf)]), rules.join(" ")];
  return [
    `\\begin{tabular}{@{}l${"r".repeat(columns.length)}@{}}`,
    "\\toprule",
    ...titles,
    heading,
    "\\midrule",
    ...body,
    "\\bottomrule",
    "\\end{tabular}",
  ].join("\n");
}

/** Data sets stand side by side while they fit, and go on in another tabular below. Notes become comments. */
export function methodsLatex(
  results: readonly SummarisedData[],
  metrics: readonly MetricName[],
  notes: readonly string[],
): string {
  const names = [...new Set(results.flatMap(({ methods }) => methods.map(({ name }) => name)))];
  const nameWidth = (name: string) => Math.min(MOST_NAME_WIDTH, WIDTHS.letter * widthOf(name));
  const nameCells = names.map((name) =>
    nameWidth(name) < MOST_NAME_WIDTH
      ? escaped(name)
      : `\\parbox[t]{${MOST_NAME_WIDTH}pt}{\\raggedright ${breakable(name)}\\strut}`,
  );
  const room = WIDTHS.text - Math.max(...["Method", ...names].map(nameWidth));
  const blocks = results.flatMap((data) => {
    const all = metrics.map((metric) => columnOf(data, names, metric));
    return inRows(all, room, columnsWidth).map((columns) => ({ name: data.name, columns }));
  });
  const blocksWidth = (row: Block[]) => columnsWidth(row.flatMap(({ columns }) => columns));
  const tabulars = inRows(blocks, room, blocksWidth).map((row) => {
    // Narrow tables get the usual space between their columns.
    const spare = (room - blocksWidth(row)) / row.flatMap(({ columns }) => columns).length;
    const padding = Math.min(6, (WIDTHS.between + spare) / 2).toFixed(1);
    return `\\setlength{\\tabcolsep}{${padding}pt}%\n\\noindent${tabular(row, nameCells)}`;
  });
  const key = metrics.map((metric) => `${HEADINGS[metric]} = ${METRIC_TITLES[metric]}`).join("; ");
  const bold = "The best mean is in bold, among the methods that do not give everyone the same decision.";
  return [
    "\\begingroup\\fontsize{8}{10}\\selectfont",
    tabulars.join("\n\n\\medskip\n"),
    "\\endgroup",
    ...[...notes, `${key.replaceAll("Δ", "Delta ")}.`, bold].map((note) => `% ${printableLine(note)}`),
  ].join("\n");
}
