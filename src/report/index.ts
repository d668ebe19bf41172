// Tables and reports, from plain results.
import type { Report } from "./types.ts";

/** The text of report.html. Most commands make none, so its code loads here and no sooner. */
export async function renderReport(report: Report): Promise<string> {
  const { renderPage } = await import("./page.ts");
  return renderPage(report);
}

export const loadFigures = () => import("./comparison-figures.ts");
export { formatAudit } from "./audit-tables.ts";
export { formatDifferences, formatTrials } from "./comparison-tables.ts";
export { formatDrift } from "./drift-table.ts";
export * from "./methods-table.ts";
export { standingSentences } from "./policy-sentences.ts";
export { formatSummary } from "./summary-text.ts";
export { paragraph, TEXT_WIDTH, wrap } from "./table.ts";
export * from "./types.ts";
