// The tables of paired differences and of a search's trials.
import { METRIC_TITLES, type PairedDifference, pairedDifference } from "../metrics/index.ts";
import { NO_VALUE, percent } from "../wording.ts";
import { settingEntries } from "./settings.ts";
import { type TextTable, toTerminal } from "./table.ts";
import type { ComparisonReport, MethodRuns, SearchReport, Trial } from "./types.ts";

export const GAPS = ["statisticalParity", "equalOpportunity"] as const;
export const COMPARED = ["auc", "balancedAccuracy", ...GAPS] as const;

const TITLES = COMPARED.map((name) => METRIC_TITLES[name]);

export const referenceOf = ({ methods, reference }: ComparisonReport) =>
  Math.max(
    0,
    methods.findIndex(({ name }) => name === reference),
  );

const signed = (fraction: number) => `${fraction < 0 ? "" : "+"}${percent(fraction)}`;

/** An interval stands in brackets, since ± is kept for deviations. */
function differenceCell(difference: PairedDifference | null): string {
  if (!difference) return NO_VALUE;
  const { mean, interval } = difference;
  return interval ? `${signed(mean)} [${signed(interval.low)}, ${signed(interval.high)}]` : signed(mean);
}

export function formatDifferences(methods: readonly MethodRuns[], reference: string): string {
  const theirs = methods.find(({ name }) => name === reference)?.runs ?? [];
  const rows = methods
    .filter(({ name }) => name !== reference)
    .map(({ name, runs }) => [
      name,
      ...COMPARED.map((metric) => differenceCell(pairedDifference(runs, theirs, metric))),
    ]);
  const spread =
    theirs.length > 1 ? "brackets hold the 95% interval of the mean" : "one run gives no interval";
  const notes = [`Points, each method minus ${reference}, run by run; ${spread}.`];
  return rows.length > 0 ? `${toTerminal({ header: ["Method", ...TITLES], rows, notes })}\n` : "";
}

export const describeTrial = ({ settings }: Trial) =>
  settingEntries(settings)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ") || "the defaults";

export function trialsTable(trials: readonly Trial[], note: string): TextTable {
  const rows = trials.map((trial) => [
    describeTrial(trial),
    ...COMPARED.map((name) => percent(trial.validation[name])),
  ]);
  return { header: ["Settings", ...TITLES], rows, notes: [`Percent, on validation rows. ${note}`] };
}

export function formatTrials({ trials, chosen, rule }: SearchReport): string {
  const { rows, ...rest } = trialsTable(trials, `The rule is ${rule}; * marks its choice.`);
  const marked = rows.map(([settings, ...figures], index) => [
    `${index === chosen ? "*" : " "} ${settings}`,
    ...figures,
  ]);
  return `${toTerminal({ ...rest, rows: marked })}\n`;
}
