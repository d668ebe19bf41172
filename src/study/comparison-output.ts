// The tables, reports and files of a comparison and of a search.
import { SPLIT_NAMES } from "../data/index.ts";
import { toJson } from "../printable.ts";
import {
  type ComparisonReport,
  formatDifferences,
  formatMethods,
  type MethodRuns,
  renderReport,
  type SearchReport,
  type TableFormat,
} from "../report/index.ts";
import { toCsv } from "../storage/index.ts";
import type { Comparison, ComparisonSummary } from "./compare.ts";
import type { SearchResult, SearchSummary } from "./search.ts";
import { methodRuns } from "./train-output.ts";

export const SEARCH_FILES = ["result.json", "report.html"] as const;
export const COMPARISON_FILES = [
  ...SEARCH_FILES,
  "table.md",
  "table.tex",
  "table.csv",
  "splits.csv",
] as const;

export const comparisonSummary = ({ splits, resumed, ...summary }: Comparison): ComparisonSummary => summary;
export const searchSummary = ({ best, resumed, ...summary }: SearchResult): SearchSummary => summary;

function comparedRuns({ methods }: Pick<ComparisonSummary, "methods">): MethodRuns[] {
  return Object.entries(methods).map(([name, { runs }]) => ({ name, runs: runs.map((run) => run.test) }));
}

/** The table of mean ± deviation. For a terminal, the paired differences follow it. */
export function formatComparison(result: ComparisonSummary, format: TableFormat = "terminal"): string {
  const methods = comparedRuns(result);
  const table = formatMethods(methods, format);
  if (format !== "terminal") return table;
  return `Test nodes of ${result.data.name}\n${table}\n${formatDifferences(methods, result.config.reference)}`;
}

/** Settings that methods share stand once, and the rest under each method's label. */
function settingsOf({ config, methods }: ComparisonSummary): object {
  const all = Object.values(methods).flatMap((method) => Object.entries(method.config));
  const varies = ([name]: [string, unknown]) => {
    const values = all.filter(([other]) => other === name).map(([, value]) => JSON.stringify(value));
    return values.length === 1 || new Set(values).size > 1;
  };
  const own = Object.entries(methods).map(([label, method]) => [
    label,
    Object.fromEntries(Object.entries(method.config).filter(varies)),
  ]);
  return {
    ...config,
    ...Object.fromEntries(all.filter((entry) => !varies(entry))),
    methods: Object.fromEntries(own),
  };
}

const sourceOf = (data: ComparisonSummary["data"]) => ({ data, hashes: { "data, as loaded": data.sha256 } });

export function comparisonReport(result: ComparisonSummary): ComparisonReport {
  const { data, notes, config } = result;
  const methods = comparedRuns(result);
  return {
    kind: "comparison",
    ...sourceOf(data),
    notes,
    settings: settingsOf(result),
    methods,
    reference: config.reference,
  };
}

export function searchReport(result: SearchSummary): SearchReport {
  const { data, config, runs } = result;
  const { trials = [], chosen = 0 } = runs[0].search ?? {};
  const perRun = "Each run searches on its own validation rows. The trials shown are the first run's.";
  const notes = runs.length > 1 ? [perRun, ...result.notes] : result.notes;
  const rule = config.search?.rule ?? "";
  return {
    kind: "search",
    ...sourceOf(data),
    notes,
    settings: config,
    rule,
    trials,
    chosen,
    methods: methodRuns(result),
  };
}

/** A column per run, each of which the option `split` can read. */
export function splitsCsv(ids: readonly string[], { splits, config }: Comparison): string {
  const header = ["id", ...splits.map((_, run) => `seed${config.seed + run}`)];
  return toCsv(
    header,
    ids.map((id, row) => [id, ...splits.map((split) => SPLIT_NAMES[split[row]])]),
  );
}

export async function comparisonFiles(ids: readonly string[], result: Comparison) {
  return {
    "result.json": toJson(comparisonSummary(result)),
    "report.html": await renderReport(comparisonReport(result)),
    "table.md": formatComparison(result, "markdown"),
    "table.tex": formatComparison(result, "latex"),
    "table.csv": formatComparison(result, "csv"),
    "splits.csv": splitsCsv(ids, result),
  };
}

export async function searchFiles(result: SearchResult) {
  return {
    "result.json": toJson(searchSummary(result)),
    "report.html": await renderReport(searchReport(result)),
  };
}
