// The table of methods against metrics, in each format.

import { METRIC_NAMES, METRIC_TITLES, type Spread, summarise } from "../metrics/index.ts";
import { toJson } from "../printable.ts";
import { toCsv } from "../storage/index.ts";
import { percent } from "../wording.ts";
import { type TextTable, toLatex, toMarkdown, toTerminal } from "./table.ts";
import type { MethodRuns } from "./types.ts";

export const TABLE_FORMATS = ["terminal", "markdown", "latex", "csv", "json"] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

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

const summarised = (methods: readonly MethodRuns[]) =>
  methods.map(({ name, runs }) => ({ name, runCount: runs.length, summary: summarise(runs) }));

export const spreadCell = ({ mean, std }: Spread, runCount: number) =>
  mean === null || runCount === 1 ? percent(mean) : `${percent(mean)} ± ${percent(std)}`;

export function methodsTable(methods: readonly MethodRuns[]): TextTable {
  const results = summarised(methods);
  const runCounts = [...new Set(results.map(({ runCount }) => runCount))];
  const reasons = results.flatMap(({ summary }) =>
    METRIC_NAMES.map((metric) => [METRIC_TITLES[metric], summary[metric].reason] as const),
  );
  const spread = runCounts.some((count) => count > 1)
    ? `mean ± deviation of ${runCounts.join(" or ")} runs`
    : "one run";
  return {
    header: ["Method", ...METRIC_NAMES.map((metric) => METRIC_TITLES[metric])],
    rows: results.map(({ name, runCount, summary }) => [
      name,
      ...METRIC_NAMES.map((metric) => spreadCell(summary[metric], runCount)),
    ]),
    notes: [`Percent, on test rows; ${spread}. Smaller gaps are fairer.`, ...reasonNotes(reasons)],
  };
}

function methodsCsv(methods: readonly MethodRuns[]): string {
  const header = ["method", "runs", ...METRIC_NAMES.flatMap((metric) => [`${metric}Mean`, `${metric}Std`])];
  const rows = summarised(methods).map(({ name, runCount, summary }) => [
    name,
    runCount,
    ...METRIC_NAMES.flatMap((metric) => [summary[metric].mean, summary[metric].std]),
  ]);
  return toCsv(header, rows);
}

/** CSV and JSON hold unrounded fractions; the formats for reading hold percentages. */
export function formatMethods(methods: readonly MethodRuns[], format: TableFormat = "terminal"): string {
  if (format === "csv") return methodsCsv(methods);
  if (format === "json") {
    return toJson({
      methods: Object.fromEntries(summarised(methods).map(({ name, summary }) => [name, { summary }])),
    });
  }
  const layOut = { terminal: toTerminal, markdown: toMarkdown, latex: toLatex }[format];
  return `${layOut(methodsTable(methods))}\n`;
}
