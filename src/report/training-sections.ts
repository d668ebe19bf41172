// The sections of a report that show how a model was trained, and what it gained.
import { METRIC_TITLES, type MetricName } from "../metrics/index.ts";
import { NO_VALUE } from "../wording.ts";
import { intervalChart, lineChart } from "./charts.ts";
import { figure, type Part, section, sideBySide, table } from "./html.ts";
import { isFinal, methodsTable } from "./methods-table.ts";
import type { MethodRuns, TrainingReport } from "./types.ts";

export function methodsSection(title: string, methods: readonly MethodRuns[], markedRow = 0): Part {
  const shared = isFinal(methods) ? "" : "In each run, every method is tested on the same rows. ";
  const intro = `${shared}Giving everyone the same decision has no gaps at all, so read each gap beside balanced accuracy and the positive rate.`;
  return methods.length > 0 && section(title, intro, table(methodsTable(methods), markedRow));
}

export function curvesSection({ curves, selectedEpoch, curveUnit = "epoch" }: TrainingReport): Part {
  if (curves.length === 0) return false;
  const options = { xTitle: curveUnit === "step" ? "Step" : "Epoch", marker: selectedEpoch };
  const validation = (title: string, names: MetricName[], fromZero: boolean) => {
    const series = names
      .filter((name) => curves.some((point) => point.validation[name] !== null))
      .map((name) => ({
        name: METRIC_TITLES[name],
        points: curves.map((point) => ({ x: point.epoch, y: point.validation[name] })),
      }));
    return series.length > 0 && figure(title, "", lineChart(series, { ...options, fromZero }));
  };
  const loss = [{ name: "Training loss", points: curves.map(({ epoch, loss }) => ({ x: epoch, y: loss })) }];
  const kept =
    selectedEpoch === undefined
      ? ""
      : ` The dashed line is ${curveUnit} ${selectedEpoch}, whose weights were kept.`;
  const branch =
    curveUnit === "step" ? "These curves follow the table branch, before any gap is narrowed. " : "";
  return section(
    "Training",
    `${branch}Held-out rows decide when to stop; test rows play no part.${kept}`,
    sideBySide(
      validation("Utility on held-out rows", ["auc", "balancedAccuracy"], false),
      validation("Gaps on held-out rows", ["statisticalParity", "equalOpportunity"], true),
      curves.some((point) => point.loss !== null) &&
        figure("Loss", "", lineChart(loss, { ...options, yFormat: "~g" })),
    ),
  );
}

function homophilyFigure(homophily: TrainingReport["homophily"]): Part {
  const { before = null, after = null } = homophily ?? {};
  if (before === null) return false;
  const bar = (name: string, value: number) => ({ name, value, low: 0, high: value });
  const bars =
    after === null
      ? [bar("As given", before)]
      : [bar("Before the mask", before), bar("After the mask", after)];
  const caption = `The share of links that join two people of one group. The higher it is, the more the graph gives the group away.${after === null ? " This model uses no mask." : ""}`;
  return figure("Homophily", caption, intervalChart(bars, [0, 1]));
}

export function diagnosticsSection({ homophily, diagnostics = {} }: TrainingReport): Part {
  const rows = Object.entries(diagnostics).map(([name, value]) => [
    name,
    value === null ? NO_VALUE : String(Number(value.toPrecision(4))),
  ]);
  const chart = homophilyFigure(homophily);
  const figures = rows.length > 0 && table({ header: ["Diagnostic", "Value"], rows, notes: [] });
  const intro = figures
    ? "These figures describe the model. None of them, a bound included, guarantees a small gap."
    : "";
  return (
    (chart || figures) &&
    section(chart ? "The graph and the method" : "The method", intro, sideBySide(chart, figures))
  );
}
