// What a file in tables/ exports, and how its results are laid out.

import type { Graph } from "#lib/data/graph";
import { METRIC_TITLES } from "#lib/metrics/index";
import type { PretrainedBackbone } from "#lib/model/backbones/pretrained";
import { spreadCell } from "#lib/report/methods-table";
import { toMarkdown } from "#lib/report/table";
import type { CompareOptions, Comparison } from "#lib/study/compare";
import type { PretrainOptions } from "#lib/study/pretrain";
import { NO_VALUE } from "#lib/wording";
import type { Source } from "./sources.ts";

/** The library's functions, with the runs, the threads and the checkpoints of the command line filled in. */
export interface Bench {
  load(source: Source): Promise<Graph>;
  compare(source: Source, options: CompareOptions): Promise<Comparison>;
  pretrain(source: Source, options: PretrainOptions): Promise<PretrainedBackbone>;
}

/** One block of a table. It is skipped unless all that it `needs` is at hand; the first is what it scores. */
export interface Panel {
  readonly title: string;
  readonly needs: readonly Source[];
  /** Gives Markdown. */
  run(bench: Bench): Promise<string>;
}

/** By the names that `--tables` takes. Each file in tables/ exports one of these as `tables`. */
export type Tables = Record<string, { readonly title: string; readonly panels: readonly Panel[] }>;

/** A panel for each source. */
export const panelsOf = (
  make: (bench: Bench, source: Source) => Promise<string>,
  sources: readonly Source[],
) =>
  sources.map((source) => ({ title: source, needs: [source], run: (bench: Bench) => make(bench, source) }));

/** In percent, by label. */
export type Published = Record<
  string,
  readonly [accuracy: number, auc: number, parity: number, opportunity: number]
>;

const COLUMNS = [
  "accuracy",
  "auc",
  "statisticalParity",
  "equalOpportunity",
  "balancedAccuracy",
  "positiveRate",
] as const;

export function resultTable({ methods }: Comparison, published?: Published): string {
  const rows = Object.entries(methods).map(([label, { summary, runs }]) => [
    label,
    ...COLUMNS.map((name) => spreadCell(summary[name], runs.length)),
    ...(published ? [published[label]?.map((figure) => figure.toFixed(2)).join(" / ") ?? NO_VALUE] : []),
  ]);
  const titles = COLUMNS.map((name) => METRIC_TITLES[name]);
  const header = ["Method", ...titles, ...(published ? ["The paper's first four"] : [])];
  return toMarkdown({ header, rows, notes: [] });
}

/** The FPrompt paper's settings, with the width that it gives each data set. */
export const paperSettings = (source: Source) =>
  ({ preset: "paper", width: source.startsWith("credit") ? 16 : 24 }) as const;
