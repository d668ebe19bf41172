// Puts a report's sections together as one page, with no script and nothing to fetch.

import { constantSentence, findingsOf } from "../audit/index.ts";
import { manifest } from "../manifest.ts";
import { constantCard, headlineCards } from "./audit-cards.ts";
import { auditSections } from "./audit-sections.ts";
import {
  comparisonFindings,
  differencesSection,
  methodsTradeOffSection,
  searchFindings,
  trialsSection,
  trialsTradeOffSection,
} from "./comparison-sections.ts";
import { referenceOf } from "./comparison-tables.ts";
import { driftCards, driftSections } from "./drift-sections.ts";
import { driftFindings } from "./drift-table.ts";
import { explanationFindings, explanationSections } from "./explanation-sections.ts";
import { frontierSection } from "./frontier-section.ts";
import { alert, definitions, html, list, Markup, type Part, section } from "./html.ts";
import { FINAL_NOTE, isFinal, measuredRows } from "./methods-table.ts";
import { policyEntries } from "./policy-sentences.ts";
import { settingEntries } from "./settings.ts";
import { STYLESHEET } from "./style.ts";
import { curvesSection, diagnosticsSection, methodsSection } from "./training-sections.ts";
import type { Provenance, Report, TrainingReport } from "./types.ts";

interface Outline {
  readonly title: string;
  /** What stands above the findings. */
  readonly lead?: Part;
  readonly findings: readonly string[];
  readonly sections: readonly Part[];
}

function trainingFindings({ audit, methods, explanation }: TrainingReport): string[] {
  const rows = isFinal(methods)
    ? FINAL_NOTE
    : "These figures are from test rows, whose outcomes training never saw.";
  const run = methods[0].runs.length > 1 ? " They are the first run's, unless said otherwise." : "";
  // An alert has said so already.
  const findings = findingsOf(audit).filter((finding) => finding !== constantSentence(audit));
  return [rows + run, ...findings, ...explanationFindings(explanation)];
}

function outlineOf(report: Report): Outline {
  switch (report.kind) {
    case "audit":
      return {
        title: "Fairness audit",
        lead: !report.audit.strata && [constantCard(report.audit), headlineCards(report.audit)],
        findings: findingsOf(report.audit),
        sections: auditSections(report.audit),
      };
    case "drift":
      return {
        title: "Drift report",
        lead: driftCards(report.drift),
        findings: driftFindings(report.drift),
        sections: driftSections(report.drift),
      };
    case "training":
      return {
        title: "Training report",
        lead: [definitions(policyEntries(report), "verdict"), headlineCards(report.audit)],
        findings: trainingFindings(report),
        sections: [
          frontierSection(report.policy),
          methodsSection("Beside the yardsticks", report.methods),
          ...auditSections(report.audit),
          explanationSections(report.explanation),
          curvesSection(report),
          diagnosticsSection(report),
        ],
      };
    case "comparison":
      return {
        title: "Comparison of methods",
        findings: comparisonFindings(report),
        sections: [
          methodsSection("Results", report.methods, referenceOf(report)),
          methodsTradeOffSection(report),
          differencesSection(report),
        ],
      };
    case "search":
      return {
        title: "Search for settings",
        lead: definitions(policyEntries(report), "verdict"),
        findings: searchFindings(report),
        sections: [
          methodsSection(`The choice on ${measuredRows(report.methods)}`, report.methods),
          trialsTradeOffSection(report),
          trialsSection(report),
          frontierSection(report.policy),
        ],
      };
  }
}

function recordSection({ data, settings, hashes = {} }: Provenance): Part {
  return section(
    "Data and settings",
    "",
    list(data.summary),
    html`<h3>Settings</h3>`,
    definitions(settingEntries(settings), "settings"),
    Object.keys(hashes).length > 0 && [html`<h3>SHA-256</h3>`, definitions(Object.entries(hashes), "hashes")],
  );
}

export function renderPage(report: Report): string {
  const { title, lead, findings, sections } = outlineOf(report);
  const { data, alerts = [], notes = [] } = report;
  const { version } = manifest;
  const warnings = data.warnings.length > 0 && [
    html`<h3>Warnings about the data</h3>`,
    list(data.warnings, "warnings"),
  ];
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}: ${data.name}</title>
<style>${new Markup(STYLESHEET)}</style>
</head>
<body><main>
<header><p>${title}</p><h1>${data.name}</h1></header>
${section("In short", "", alerts.map(alert), lead, list([...findings, ...notes]), warnings)}
${sections}
${recordSection(report)}
<footer>Made by fprompt ${version}. Gaps measure differences between groups; they do not say why the groups differ, or what the law requires.</footer>
</main></body>
</html>
`.source;
}
