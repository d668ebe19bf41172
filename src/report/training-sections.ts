// The sections of a report that show how a model was trained, and what it gained.
import { METRIC_TITLES, type MetricName, summarise } from "../metrics/index.ts";
import { NO_VALUE, percent } from "../wording.ts";
import { intervalChart, lineChart } from "./charts.ts";
import { figure, type Part, section, sideBySide, table } from "./html.ts";
import { methodsTable } from "./methods-table.ts";
import type { MethodRuns, TrainingReport } from "./types.ts";

/** The first method against the second, in a sentence. */
export function gainSentence([model, other]: readonly MethodRuns[]): string[] {
  if (!other) return [];
  const [ours, theirs] = [summarise(model.runs), summarise(other.runs)];
  const change = (name: MetricName, title: string) =>
    ours[name].mean !== null && theirs[name].mean !== null
      ? [`${title} from ${percent(theirs[name].mean)} to ${percent(ours[name].mean)}`]
      : [];
  const changes = [
    ...change("statisticalParity", "the parity gap"),
    ...change("equalOpportunity", "the equal opportunity gap"),
    ...change("auc", "AUC"),
  ];
  const over = model.runs.length > 1 ? `, as the mean of ${model.runs.length} runs` : "";
  const sentence = `Against ${other.name}, ${model.name} moves ${new Intl.ListFormat("en-GB").format(changes)}${over}.`;
  return changes.length > 0 ? [sentence] : [];
}

export function methodsSection(title: string, methods: readonly MethodRuns[], markedRow = 0): Part {
  const intro =
    "In each run, every method is tested on the same rows. Giving everyone the same decision has no gaps at all, so read each gap beside balanced accuracy and the positive rate.";
  return methods.length > 0 && section(title, intro, table(methodsTable(methods), markedRow));
}

export async function curvesSection({ curves, selectedEpoch }: TrainingReport): Promise<Part> {
  if (curves.length === 0) return false;
  const options = { xTitle: "Epoch", marker: selectedEpoch };
  const validation = async (title: string, names: MetricName[], fromZero: boolean) => {
    const series = names
      .filter((name) => curves.some((point) => point.validation[name] !== null))
      .map((name) => ({
        name: METRIC_TITLES[name],
        points: curves.map((point) => ({ x: point.epoch, y: point.validation[name] })),
      }));
    return series.length > 0 && figure(title, "", await lineChart(series, { ...options, fromZero }));
  };
  const loss = [{ name: "Training loss", points: curves.map(({ epoch, loss }) => ({ x: epoch, y: loss })) }];
  const kept =
    selectedEpoch === undefined ? "" : ` The dashed line is epoch ${selectedEpoch}, whose weights were kept.`;
  return section(
    "Training",
    `The model is chosen on validation rows; test rows play no part.${kept}`,
    sideBySide(
      await validation("Utility on validation rows", ["auc", "balancedAccuracy"], false),
      await validation("Gaps on validation rows", ["statisticalParity", "equalOpportunity"], true),
      curves.some((point) => point.loss !== null) &&
        figure("Loss", "", await lineChart(loss, { ...options, yFormat: "~g" })),
    ),
  );
}

async function homophilyFigure(homophily: TrainingReport["homophily"]): Promise<Part> {
  const { before = null, after = null } = homophily ?? {};
  if (before === null) return false;
  const bar = (name: string, value: number) => ({ name, value, low: 0, high: value });
  const bars =
    after === null
      ? [bar("As given", before)]
      : [bar("Before the mask", before), bar("After the mask", after)];
  const caption = `The share of links that join two people of one group. The higher it is, the more the graph gives the group away.${after === null ? " This model uses no mask." : ""}`;
  return figure("Homophily", caption, await intervalChart(bars, [0, 1]));
}

export async function diagnosticsSection({ homophily, diagnostics = {} }: TrainingReport): Promise<Part> {
  const rows = Object.entries(diagnostics).map(([name, value]) => [
    name,
    value === null ? NO_VALUE : String(Number(value.toPrecision(4))),
  ]);
  const chart = await homophilyFigure(homophily);
  const figures = rows.length > 0 && table({ header: ["Diagnostic", "Value"], rows, notes: [] });
  const intro = figures
    ? "These figures describe the model. None of them, a bound included, guarantees a small gap."
    : "";
  return (chart || figures) && section("The graph and the method", intro, sideBySide(chart, figures));
}
