// The sections of a report that weigh methods, or the trials of a search, against each other.

import {
  METRIC_TITLES,
  type MetricName,
  pairedDifference,
  summarise,
  tradeOffFront,
} from "../metrics/index.ts";
import { counted, percent } from "../wording.ts";
import { intervalChart, type TradeOff, tradeOffChart } from "./charts.ts";
import { COMPARED, describeTrial, GAPS, trialsTable } from "./comparison-tables.ts";
import { figure, type Part, section, sideBySide, table } from "./html.ts";
import type { ComparisonReport, SearchReport } from "./types.ts";

const CHANCE_AUC = 0.5;

interface Candidate extends Pick<TradeOff, "name" | "highlighted"> {
  metric(name: MetricName): number | null;
}

const tradeOffs = (candidates: readonly Candidate[], gapName: MetricName): TradeOff[] =>
  candidates.flatMap(({ metric, ...rest }) => {
    const [utility, gap] = [metric("auc"), metric(gapName)];
    // A constant predictor would stretch the axis until the rest could not be told apart.
    return utility === null || utility === CHANCE_AUC || gap === null ? [] : [{ ...rest, utility, gap }];
  });

async function tradeOffSection(candidates: readonly Candidate[], rows: string): Promise<Part> {
  const figures = await Promise.all(
    GAPS.map(async (gap) => {
      const points = tradeOffs(candidates, gap);
      const titles = { gap: METRIC_TITLES[gap], utility: METRIC_TITLES.auc };
      return (
        points.length > 0 &&
        figure(titles.gap, "", await tradeOffChart(points, tradeOffFront(points), titles))
      );
    }),
  );
  const intro = `On ${rows} rows. Up and to the left is better; the line joins the points that no other beats on both. Constant scores are not drawn.`;
  return figures.some(Boolean) && section("Utility against gap", intro, sideBySide(figures));
}

export const referenceOf = ({ methods, reference }: ComparisonReport) =>
  Math.max(
    0,
    methods.findIndex(({ name }) => name === reference),
  );

function methodCandidates(report: ComparisonReport): Candidate[] {
  return report.methods.map(({ name, runs }, index) => {
    const summary = summarise(runs);
    return { name, highlighted: index === referenceOf(report), metric: (metric) => summary[metric].mean };
  });
}

export function comparisonFindings(report: ComparisonReport): string[] {
  const { methods } = report;
  const front = tradeOffFront(tradeOffs(methodCandidates(report), "statisticalParity")).reverse();
  const described = front.map(
    ({ name, utility, gap }) => `${name} (AUC ${percent(utility)}, gap ${percent(gap)})`,
  );
  const scope = `This compares ${counted(methods.length, "method")} over ${counted(methods[0]?.runs.length ?? 0, "run")}, each on a split that all of them share.`;
  return front.length > 0
    ? [scope, `Unbeaten on mean AUC and parity gap together: ${described.join("; ")}.`]
    : [scope];
}

export const methodsTradeOffSection = (report: ComparisonReport) =>
  tradeOffSection(methodCandidates(report), "test");

export async function differencesSection(report: ComparisonReport): Promise<Part> {
  const reference = report.methods[referenceOf(report)];
  const others = report.methods.filter((method) => method !== reference);
  if (others.length === 0) return false;
  const figures = COMPARED.map(async (metric) => {
    const estimates = others.flatMap(({ name, runs }) => {
      const difference = pairedDifference(runs, reference.runs, metric);
      if (!difference) return [];
      return [
        { name, value: difference.mean, low: difference.mean, high: difference.mean, ...difference.interval },
      ];
    });
    const caption = GAPS.some((gap) => gap === metric)
      ? "Left of the line is fairer."
      : "Right of the line is better.";
    return (
      estimates.length > 0 &&
      figure(METRIC_TITLES[metric], caption, await intervalChart(estimates, [-0.01, 0.01], 0))
    );
  });
  const bars =
    reference.runs.length > 1
      ? "Bars are 95% intervals over the runs; one that crosses the line cannot be told from zero. Runs split the same data, so the bars understate the doubt about new data."
      : "One run gives no interval.";
  return section(
    "Paired differences",
    `Each method minus ${reference.name}, run by run. ${bars}`,
    sideBySide(await Promise.all(figures)),
  );
}

export function searchFindings({ trials, chosen, rule }: SearchReport): string[] {
  const { validation } = trials[chosen];
  const figures = COMPARED.filter((name) => validation[name] !== null).map(
    (name) => `${METRIC_TITLES[name]} ${percent(validation[name])}`,
  );
  return [
    `Of ${counted(trials.length, "trial")}, the search chose ${describeTrial(trials[chosen])}.`,
    `Its rule, applied to validation rows alone: ${rule.replace(/\.$/, "")}.`,
    `On those rows, in percent: ${figures.join("; ")}. They made the choice and so flatter it; judge it by test rows.`,
  ];
}

export function trialsTradeOffSection({ trials, chosen }: SearchReport): Promise<Part> {
  const candidates = trials.map(({ validation }, index) => ({
    ...(index === chosen && { name: "chosen", highlighted: true }),
    metric: (name: MetricName) => validation[name],
  }));
  return tradeOffSection(candidates, "validation");
}

export function trialsSection({ trials, chosen }: SearchReport): Part {
  return section("Trials", "", table(trialsTable(trials, "The chosen trial is shaded."), chosen));
}
