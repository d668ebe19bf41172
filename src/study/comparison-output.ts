// The tables, reports and files of a comparison and of a search.
import { SPLIT_NAMES } from "../data/index.ts";
import { InputError } from "../errors.ts";
import { toJson } from "../printable.ts";
import {
  type ColumnChoice,
  type ComparisonReport,
  formatDataSets,
  formatDifferences,
  formatMethods,
  loadFigures,
  type MethodRuns,
  measuredTitle,
  paragraph,
  renderReport,
  type SearchReport,
  standingSentences,
  type TableFormat,
} from "../report/index.ts";
import { toCsv } from "../storage/index.ts";
import type { Comparison, ComparisonSummary } from "./compare.ts";
import type { SearchResult, SearchSummary } from "./search.ts";
import { methodRuns, policyRecord, runsOf } from "./train-output.ts";
import { withChosen } from "./used-settings.ts";

export const SEARCH_FILES = ["result.json", "report.html"] as const;
const FIGURES = {
  "auc-parity.svg": { utility: "auc", gap: "statisticalParity" },
  "auc-opportunity.svg": { utility: "auc", gap: "equalOpportunity" },
  "accuracy-parity.svg": { utility: "accuracy", gap: "statisticalParity" },
  "accuracy-opportunity.svg": { utility: "accuracy", gap: "equalOpportunity" },
} as const;
type FigureName = keyof typeof FIGURES;

export const COMPARISON_FILES = [
  ...SEARCH_FILES,
  "table.md",
  "table.tex",
  "table.csv",
  "splits.csv",
  ...(Object.keys(FIGURES) as FigureName[]),
] as const;

export const comparisonSummary = ({ splits, resumed, ...summary }: Comparison): ComparisonSummary => summary;
export const searchSummary = ({ best, resumed, ...summary }: SearchResult): SearchSummary => summary;

function comparedRuns({ methods }: Pick<ComparisonSummary, "methods">): MethodRuns[] {
  return Object.entries(methods).map(([name, { runs }]) => runsOf(name, runs));
}

/**
 * The table of mean ± sample standard deviation, of one comparison or of a list of them on several data sets.
 * For a terminal, one comparison's paired differences follow it.
 */
export function formatComparison(
  result: ComparisonSummary | readonly ComparisonSummary[],
  format: TableFormat = "terminal",
  options: ColumnChoice = {},
): string {
  if (!("methods" in result)) {
    if (result.length === 0) throw new InputError("formatComparison needs at least one comparison.");
    const dataSets = result.map((one) => ({ name: one.data.name, methods: comparedRuns(one) }));
    return formatDataSets(dataSets, format, options);
  }
  const methods = comparedRuns(result);
  const table = formatMethods(methods, format, options);
  if (format !== "terminal") return table;
  // A result that 0.1.0 stored has no policy.
  const standings = result.policy ? standingSentences(result.policy) : [];
  const limits = standings.map((sentence) => `${paragraph(sentence)}\n\n`);
  return `${limits.join("")}${measuredTitle(methods, result.data.name)}\n${table}\n${formatDifferences(methods, result.config.reference)}`;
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
  const { alerts, policy, data, notes, config } = result;
  const methods = comparedRuns(result);
  return {
    kind: "comparison",
    alerts,
    standing: policy,
    ...sourceOf(data),
    notes,
    settings: settingsOf(result),
    methods,
    reference: config.reference,
    curves: Object.entries(result.curves ?? {}).map(([name, { weight, points }]) => ({
      name,
      weight,
      points: points.map(({ value, runs }) => ({ value, runs: runs.map((run) => run.test) })),
    })),
  };
}

export function searchReport(result: SearchSummary): SearchReport {
  const { alerts, data, config, runs } = result;
  const { trials = [], chosen = 0 } = runs[0].search ?? {};
  const perRun = "Each run searches on its own validation rows. The trials shown are the first run's.";
  const notes = runs.length > 1 ? [perRun, ...result.notes] : result.notes;
  const rule = config.search?.rule ?? "";
  return {
    kind: "search",
    ...sourceOf(data),
    notes,
    alerts,
    policy: policyRecord(result),
    settings: withChosen(config, runs[0], trials[chosen]?.settings),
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

/** The text of each SVG file of utility against gap, by its name. They show the curves, if there are any. */
export async function comparisonFigures(result: ComparisonSummary): Promise<Record<FigureName, string>> {
  const { tradeOffSvg } = await loadFigures();
  const report = comparisonReport(result);
  const figures = Object.entries(FIGURES).map(([name, axes]) => [name, tradeOffSvg(report, axes)]);
  return Object.fromEntries(figures);
}

export async function comparisonFiles(ids: readonly string[], result: Comparison, options: ColumnChoice) {
  return {
    "result.json": toJson(comparisonSummary(result)),
    "report.html": await renderReport(comparisonReport(result)),
    "table.md": formatComparison(result, "markdown", options),
    "table.tex": formatComparison(result, "latex", options),
    "table.csv": formatComparison(result, "csv"),
    "splits.csv": splitsCsv(ids, result),
    ...(await comparisonFigures(result)),
  };
}

export async function searchFiles(result: SearchResult) {
  return {
    "result.json": toJson(searchSummary(result)),
    "report.html": await renderReport(searchReport(result)),
  };
}
