// What a terminal shows of a trained model: the alerts, the verdict, and the table of metrics.
import { printableLine } from "../printable.ts";
import { formatMethods, measuredTitle } from "./methods-table.ts";
import { policyEntries } from "./policy-sentences.ts";
import { TEXT_WIDTH, wrap } from "./table.ts";
import type { SearchReport, TrainingReport } from "./types.ts";

export function formatSummary(report: TrainingReport | SearchReport): string {
  const entries = policyEntries(report);
  const indent = Math.max(...entries.map(([term]) => term.length)) + 2;
  const lines = entries.flatMap(([term, text]) =>
    wrap(printableLine(text), TEXT_WIDTH - indent).map(
      (line, index) => (index === 0 ? term : "").padEnd(indent) + line,
    ),
  );
  const { methods, data } = report;
  return `${lines.join("\n")}\n\n${measuredTitle(methods, data.name)}\n${formatMethods(methods)}`;
}
