// Puts a report's sections together as one page, with no script and nothing to fetch.

import { findingsOf } from "../audit/index.ts";
import { manifest } from "../manifest.ts";
import { headlineCards } from "./audit-cards.ts";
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
import { definitions, html, list, Markup, type Part, section } from "./html.ts";
import { settingEntries } from "./settings.ts";
import { STYLESHEET } from "./style.ts";
import { curvesSection, diagnosticsSection, gainSentence, methodsSection } from "./training-sections.ts";
import type { Provenance, Report } from "./types.ts";

interface Outline {
  readonly title: string;
  readonly cards?: Part;
  readonly findings: readonly string[];
  readonly sections: readonly (Part | Promise<Part>)[];
}

function outlineOf(report: Report): Outline {
  switch (report.kind) {
    case "audit":
      return {
        title: "Fairness audit",
        cards: !report.audit.strata && headlineCards(report.audit),
        findings: findingsOf(report.audit),
        sections: auditSections(report.audit),
      };
    case "training":
      return {
        title: "Training report",
        cards: headlineCards(report.audit),
        findings: [
          `Figures are from test rows, whose outcomes training never saw${report.methods[0]?.runs.length > 1 ? ", and from the first run unless said otherwise" : ""}.`,
          ...findingsOf(report.audit),
          ...gainSentence(report.methods),
        ],
        sections: [
          methodsSection("Beside the yardsticks", report.methods),
          ...auditSections(report.audit),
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
        findings: searchFindings(report),
        sections: [
          methodsSection("The choice on test rows", report.methods),
          trialsTradeOffSection(report),
          trialsSection(report),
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

export async function renderPage(report: Report): Promise<string> {
  const { title, cards, findings, sections } = outlineOf(report);
  const { data, notes = [] } = report;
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
${section("In short", "", cards, list([...findings, ...notes]), warnings)}
${await Promise.all(sections)}
${recordSection(report)}
<footer>Made by fprompt ${version}. Gaps measure differences between groups; they do not say why the groups differ, or what the law requires.</footer>
</main></body>
</html>
`.source;
}
