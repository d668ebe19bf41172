// The table of methods against metrics, for one data set or several, in each format.
import { z } from "zod";
import { METRIC_NAMES, METRIC_TITLES, type MetricName, type Spread, summarise } from "../metrics/index.ts";
import { parseOptions } from "../options.ts";
import { printableLine, toJson } from "../printable.ts";
import { toCsv } from "../storage/index.ts";
import { percent } from "../wording.ts";
import { methodsLatex, type SummarisedData, type SummarisedMethod } from "./comparison-latex.ts";
import { type TextTable, toMarkdown, toTerminal } from "./table.ts";
import type { MethodRuns } from "./types.ts";

export const TABLE_FORMATS = ["terminal", "markdown", "latex", "csv", "json"] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

/** Two data sets of these fit side by side on a page. */
const FEW_COLUMNS = ["accuracy", "auc", "statisticalParity", "equalOpportunity"] as const;

export const columnChoiceSchema = z.strictObject({
  columns: z
    .array(z.enum(METRIC_NAMES))
    .min(1)
    .optional()
    .describe("the tables' metrics, in order (default: all, or four over several data sets)"),
});

export type ColumnChoice = z.input<typeof columnChoiceSchema>;

/** One note per distinct reason, after the titles of the metrics that it explains. */
export function reasonNotes(
  reasons: readonly (readonly [title: string, reason: string | undefined])[],
): string[] {
  const titlesByReason = new Map<string, Set<string>>();
  for (const [title, reason] of reasons) {
    if (reason) titlesByReason.set(reason, (titlesByReason.get(reason) ?? new Set<string>()).add(title));
  }
  return [...titlesByReason].map(([reason, titles]) => `${[...titles].join(", ")}: ${reason}`);
}

const summarised = (methods: readonly MethodRuns[]): SummarisedMethod[] =>
  methods.map(({ name, runs, measuredOn }) => ({
    name,
    measuredOn,
    runCount: runs.length,
    summary: summarise(runs),
  }));

type Measured = readonly Pick<MethodRuns, "measuredOn">[];

export const isFinal = (methods: Measured) => methods.some(({ measuredOn }) => measuredOn === "held-out");

export const measuredRows = (methods: Measured) => (isFinal(methods) ? "held-out rows" : "test rows");

export const FINAL_NOTE =
  "A final model has no test rows. Its figures come from the held-out rows that chose it, so they flatter it a little.";

export const measuredTitle = (methods: Measured, dataName: string) =>
  `${isFinal(methods) ? "Held-out rows" : "Test nodes"} of ${dataName}`;

export const spreadCell = ({ mean, std }: Spread, runCount: number) =>
  mean === null || runCount === 1 ? percent(mean) : `${percent(mean)} ± ${percent(std)}`;

function notesOn(methods: readonly SummarisedMethod[], columns: readonly MetricName[]): string[] {
  const runCounts = [...new Set(methods.map(({ runCount }) => runCount))];
  const reasons = methods.flatMap(({ summary }) =>
    columns.map((metric) => [METRIC_TITLES[metric], summary[metric].reason] as const),
  );
  const spread = runCounts.some((count) => count > 1)
    ? `mean ± sample standard deviation of ${runCounts.join(" or ")} runs`
    : "one run";
  return [
    `Percent, on ${measuredRows(methods)}; ${spread}.`,
    ...(isFinal(methods) ? [FINAL_NOTE] : []),
    ...reasonNotes(reasons),
  ];
}

function textTable(methods: readonly SummarisedMethod[], columns: readonly MetricName[]): TextTable {
  return {
    header: ["Method", ...columns.map((metric) => METRIC_TITLES[metric])],
    rows: methods.map(({ name, runCount, summary }) => [
      name,
      ...columns.map((metric) => spreadCell(summary[metric], runCount)),
    ]),
    notes: notesOn(methods, columns),
  };
}

export const methodsTable = (methods: readonly MethodRuns[]) => textTable(summarised(methods), METRIC_NAMES);

type Formatter = (results: readonly SummarisedData[], columns: readonly MetricName[]) => string;

/** A table for each data set, whose name heads the column of methods. */
const stacked =
  (layOut: (table: TextTable) => string): Formatter =>
  (results, columns) => {
    const tables = results.map(({ name, methods }) => {
      const { header, ...table } = textTable(methods, columns);
      return layOut({ ...table, header: header.with(0, printableLine(name ?? header[0])) });
    });
    return `${tables.join("\n\n")}\n`;
  };

const FORMATTERS: Record<TableFormat, Formatter> = {
  terminal: stacked(toTerminal),
  markdown: stacked(toMarkdown),
  latex(results, columns) {
    const everyMethod = results.flatMap(({ methods }) => methods);
    return `${methodsLatex(results, columns, notesOn(everyMethod, columns))}\n`;
  },
  csv(results, columns) {
    const figures = columns.flatMap((metric) => [`${metric}Mean`, `${metric}Std`]);
    const rows = results.flatMap(({ name: data, methods }) =>
      methods.map(({ name, runCount, summary }) => [
        ...(data === undefined ? [] : [data]),
        name,
        runCount,
        ...columns.flatMap((metric) => [summary[metric].mean, summary[metric].std]),
      ]),
    );
    return toCsv([...(results[0].name === undefined ? [] : ["data"]), "method", "runs", ...figures], rows);
  },
  json(results, columns) {
    const entryOf = ({ name, summary }: SummarisedMethod) => [
      name,
      { summary: Object.fromEntries(columns.map((metric) => [metric, summary[metric]])) },
    ];
    const tables = results.map(({ name, methods }) => ({
      data: name,
      methods: Object.fromEntries(methods.map(entryOf)),
    }));
    return toJson(results[0].name === undefined ? tables[0] : tables);
  },
};

/**
 * A table of methods and their metrics. CSV and JSON hold unrounded fractions; the formats for reading hold
 * percentages.
 */
export function formatMethods(
  methods: readonly MethodRuns[],
  format: TableFormat = "terminal",
  options: ColumnChoice = {},
): string {
  const { columns = METRIC_NAMES } = parseOptions(columnChoiceSchema, options);
  return FORMATTERS[format]([{ methods: summarised(methods) }], columns);
}

/** As `formatMethods`, over several data sets. */
export function formatDataSets(
  results: readonly { readonly name: string; readonly methods: readonly MethodRuns[] }[],
  format: TableFormat,
  options: ColumnChoice,
): string {
  const { columns = FEW_COLUMNS } = parseOptions(columnChoiceSchema, options);
  const tables = results.map(({ name, methods }) => ({ name, methods: summarised(methods) }));
  return FORMATTERS[format](tables, columns);
}
