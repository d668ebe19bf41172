// The sections of a report that weigh methods, or the trials of a search, against each other.

import { METRIC_TITLES, pairedDifference, tradeOffFront } from "../metrics/index.ts";
import { counted, percent } from "../wording.ts";
import { intervalChart, tradeOffChart } from "./charts.ts";
import { CHANCE_AUC, curvesFigure, methodPoints, methodsFigure } from "./comparison-figures.ts";
import { COMPARED, describeTrial, GAPS, referenceOf, trialsTable } from "./comparison-tables.ts";
import { figure, type Part, section, sideBySide, table } from "./html.ts";
import { FINAL_NOTE, isFinal, measuredRows } from "./methods-table.ts";
import { haveEqualShares, standingSentences } from "./policy-sentences.ts";
import type { ComparisonReport, SearchReport } from "./types.ts";

const READING = "Up and to the left is better.";
const FRONT = "The line joins the points that no other beats on both. Constant scores are not drawn.";

export function comparisonFindings(report: ComparisonReport): string[] {
  const { methods } = report;
  const useful = methods.filter((method) => !method.noBetterThanConstant);
  const points = methodPoints({ ...report, methods: useful }, { utility: "auc", gap: "statisticalParity" });
  const described = tradeOffFront(points)
    .reverse()
    .map(({ name, utility, gap }) => `${name} (AUC ${percent(utility)}, gap ${percent(gap)})`);
  const drawn = methods.filter(({ name }) => points.some((point) => point.name === name));
  const front = haveEqualShares(drawn)
    ? `Unbeaten on mean AUC and parity gap together, at equal shares of approvals: ${described.join("; ")}.`
    : "The methods approve different shares of people, so their gaps cannot be compared. State a share of approvals to compare them.";
  return [
    ...(report.standing ? standingSentences(report.standing) : []),
    `This compares ${counted(methods.length, "method")} over ${counted(methods[0]?.runs.length ?? 0, "run")}, each on a split that all of them share.`,
    ...(isFinal(methods) ? [FINAL_NOTE] : []),
    ...(points.length > 0 ? [front] : []),
  ];
}

export function methodsTradeOffSection(report: ComparisonReport): Part {
  const gaps = GAPS.filter((gap) => methodPoints(report, { utility: "auc", gap }).length > 0);
  const figures = (draw: typeof methodsFigure) =>
    sideBySide(gaps.map((gap) => figure(METRIC_TITLES[gap], "", draw(report, { utility: "auc", gap }))));
  const bars = `On ${measuredRows(report.methods)}. Bars reach one sample standard deviation of the runs to each side.`;
  const along = "Each line follows one method's own fairness weight, from the ring at its first value.";
  return (
    gaps.length > 0 && [
      section("Utility against gap", `${bars} ${READING} ${FRONT}`, figures(methodsFigure)),
      Boolean(report.curves?.length) &&
        section("Trade-off curves", `${along} ${bars}`, figures(curvesFigure)),
    ]
  );
}

export function differencesSection(report: ComparisonReport): Part {
  const reference = report.methods[referenceOf(report)];
  const others = report.methods.filter((method) => method !== reference);
  if (others.length === 0) return false;
  const figures = COMPARED.map((metric) => {
    const estimates = others.flatMap(({ name, runs }) => {
      const difference = pairedDifference(runs, reference.runs, metric);
      if (!difference) return [];
      return [
        { name, value: difference.mean, low: difference.mean, high: difference.mean, ...difference.interval },
      ];
    });
    const caption = GAPS.some((gap) => gap === metric)
      ? "Left of the line is a smaller gap."
      : "Right of the line is better.";
    return (
      estimates.length > 0 &&
      figure(METRIC_TITLES[metric], caption, intervalChart(estimates, [-0.01, 0.01], 0))
    );
  });
  const bars =
    reference.runs.length > 1
      ? "Bars are 95% intervals over the runs; one that crosses the line cannot be told from zero. Runs split the same data, so the bars understate the doubt about new data."
      : "One run gives no interval.";
  return section(
    "Paired differences",
    `Each method minus ${reference.name}, run by run. ${bars}`,
    sideBySide(figures),
  );
}

export function searchFindings({ trials, chosen, rule, methods }: SearchReport): string[] {
  const { validation } = trials[chosen];
  const figures = COMPARED.filter((name) => validation[name] !== null).map(
    (name) => `${METRIC_TITLES[name]} ${percent(validation[name])}`,
  );
  return [
    `Of ${counted(trials.length, "trial")}, the search chose ${describeTrial(trials[chosen])}.`,
    `Its rule, applied to validation rows alone: ${rule.replace(/\.$/, "")}.`,
    `On those rows, in percent: ${figures.join("; ")}. They made the choice and so flatter it${isFinal(methods) ? ", and a final model has no test rows" : "; judge it by test rows"}.`,
  ];
}

export function trialsTradeOffSection({ trials, chosen }: SearchReport): Part {
  const figures = GAPS.map((gapName) => {
    const points = trials.flatMap(({ validation: { auc: utility, [gapName]: gap } }, index) => {
      if (utility === null || utility === CHANCE_AUC || gap === null) return [];
      return [{ utility, gap, ...(index === chosen && { name: "chosen", highlighted: true }) }];
    });
    const titles = { gap: METRIC_TITLES[gapName], utility: METRIC_TITLES.auc };
    return points.length > 0 && figure(titles.gap, "", tradeOffChart(points, tradeOffFront(points), titles));
  });
  const intro = `On validation rows. ${READING} ${FRONT}`;
  return figures.some(Boolean) && section("Utility against gap", intro, sideBySide(figures));
}

export function trialsSection({ trials, chosen }: SearchReport): Part {
  return section("Trials", "", table(trialsTable(trials, "The chosen trial is shaded."), chosen));
}
