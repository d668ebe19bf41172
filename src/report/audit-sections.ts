// The sections of a report that show an audit.

import {
  type Breakdown,
  FOUR_FIFTHS,
  groupFindings,
  shownThreshold,
  stratumLabel,
  type View,
  viewsOf,
  type WholeAudit,
} from "../audit/index.ts";
import {
  type Audit,
  type AuditedName,
  type Estimate,
  type GroupAudit,
  groupLabel,
  METRIC_TITLES,
  MIN_GROUP_SIZE,
} from "../metrics/index.ts";
import { quoted } from "../wording.ts";
import {
  AUDITED_TITLES,
  calibrationTable,
  estimateOf,
  gapsTable,
  impactTable,
  OUTCOME_RATE_TITLES,
  outcomesTable,
  overallTable,
  selectionTitle,
  viewsByStratum,
} from "./audit-tables.ts";
import { calibrationChart, intervalChart, lineChart } from "./charts.ts";
import { figure, html, list, type Part, section, sideBySide, table } from "./html.ts";
import { PALETTE } from "./style.ts";
import type { TextTable } from "./table.ts";

const INTERVALS_INTRO =
  "Dots are measured rates; bars are 95% intervals, which are wider for smaller groups.";

const shownTable = (contents: TextTable) => contents.rows.length > 0 && table(contents);

function groupFigure(
  audit: Audit,
  title: string,
  caption: string,
  of: (group: GroupAudit) => Estimate | null,
  marker?: number,
): Part {
  const estimates = audit.groups.flatMap((group) => {
    const estimate = of(group);
    if (!estimate) return [];
    const highlighted = marker !== undefined && estimate.value < marker;
    return [{ name: groupLabel(group.name, audit.attribute), ...estimate, highlighted }];
  });
  return estimates.length > 0 && figure(title, caption, intervalChart(estimates, [0, 1], marker));
}

function groupsSection(view: View, whole: Breakdown): Part {
  const { audit } = view;
  if (audit.groups.length === 0) return false;
  const positive = quoted(audit.positive);
  const reference = quoted(groupLabel(audit.reference ?? "", audit.attribute));
  return section(
    whole.attributes ? `By ${view.title}` : "Group by group",
    "",
    whole.attributes && list(groupFindings(audit)),
    html`<p class="intro">${INTERVALS_INTRO}</p>`,
    sideBySide(
      groupFigure(
        audit,
        selectionTitle(whole),
        "The share given the favourable decision. Parity compares these.",
        (group) => group.favourableRate,
      ),
      groupFigure(
        audit,
        "Impact ratio",
        `Against ${reference}. The dashed line is four fifths.`,
        (group) => group.impactRatio,
        FOUR_FIFTHS,
      ),
    ),
    table(impactTable(view, whole)),
    !audit.attributes &&
      sideBySide(
        groupFigure(
          audit,
          OUTCOME_RATE_TITLES.truePositiveRate,
          `Given ${positive}, of those who had that outcome.`,
          (group) => group.truePositiveRate,
        ),
        groupFigure(
          audit,
          OUTCOME_RATE_TITLES.falsePositiveRate,
          `Given ${positive}, of those who had another outcome.`,
          (group) => group.falsePositiveRate,
        ),
      ),
    shownTable(outcomesTable(view)),
  );
}

/** Says whose gaps a section shows, where there are several ways to group the rows. */
const gapsAreOf = (whole: Breakdown) => (whole.attributes ? "Gaps here are between the intersections. " : "");

function overallSection(whole: Breakdown): Part {
  const candidates = {
    Parity: estimateOf(whole, "statisticalParity"),
    "Equal opportunity": estimateOf(whole, "equalOpportunity"),
    "Among the other outcome": whole.otherOutcomeGap,
  };
  const gaps = Object.entries(candidates).flatMap(([name, gap]) => (gap ? [{ name, ...gap }] : []));
  const caption =
    "The largest difference between two groups. One whose bar reaches 0 cannot be told from zero, and may still be as large as the bar's other end.";
  const chart = gaps.length > 0 && figure("Gaps", caption, intervalChart(gaps, [0, 0.1]));
  return section("All metrics", gapsAreOf(whole), sideBySide(table(overallTable(whole)), chart));
}

function calibrationPart(view: View): Part {
  const { groups, attribute } = view.audit;
  const calibrated = groups.filter((group) => group.calibration);
  if (calibrated.length === 0) return false;
  if (view.audit.attributes) return table(calibrationTable(view));
  const largest = calibrated.toSorted((a, b) => b.labelledRows - a.labelledRows).slice(0, PALETTE.length);
  const series = calibrated
    .filter((group) => largest.includes(group))
    .map(({ name, calibration }) => ({
      name: groupLabel(name, attribute),
      points: (calibration?.bins ?? []).map(({ predicted, observed }) => ({
        x: predicted,
        y: observed.value,
      })),
    }));
  const only =
    largest.length < calibrated.length ? ` Only the ${largest.length} largest groups are drawn.` : "";
  const caption = `A point for each tenth of the range that holds ${MIN_GROUP_SIZE} rows or more.${only}`;
  const chart =
    series.some(({ points }) => points.length > 0) &&
    figure("Chance of the favourable outcome", caption, calibrationChart(series));
  return sideBySide(chart, table(calibrationTable(view)));
}

function calibrationSection(whole: Breakdown): Part {
  const parts = viewsOf(whole).map(calibrationPart);
  const intro = "A score means the same in every group when each group's line follows the diagonal.";
  return parts.some(Boolean) && section("Calibration", intro, parts);
}

function thresholdsSection(whole: Breakdown): Part {
  const { acrossThresholds, threshold } = whole;
  if (acrossThresholds.length === 0) return false;
  const chart = (title: string, names: Exclude<keyof (typeof acrossThresholds)[number], "threshold">[]) => {
    const series = names
      .filter((name) => acrossThresholds.some((point) => point[name] !== null))
      .map((name) => ({
        name: METRIC_TITLES[name],
        points: acrossThresholds.map((point) => ({ x: point.threshold, y: point[name] })),
      }));
    const options = { xTitle: "Threshold", marker: threshold ?? undefined, fromZero: true };
    return series.length > 0 && figure(title, "", lineChart(series, options));
  };
  const marker =
    threshold === null ? "" : ` The dashed line is the one in use, ${shownThreshold(threshold)}.`;
  return section(
    "Across thresholds",
    `${gapsAreOf(whole)}A small gap at one threshold need not hold at another.${marker}`,
    sideBySide(
      chart("Gaps", ["statisticalParity", "equalOpportunity"]),
      chart("Decisions", ["balancedAccuracy", "positiveRate"]),
    ),
  );
}

function strataSections(whole: WholeAudit): Part[] {
  const { by = "", strata = [] } = whole;
  const overviews = viewsByStratum(whole).map(({ title, views }) => {
    const chart = (name: AuditedName, domain: number[], marker?: number) => {
      const estimates = views.flatMap((view) => {
        const estimate = estimateOf(view.audit, name);
        return estimate ? [{ name: view.title, ...estimate }] : [];
      });
      return (
        estimates.length > 0 && figure(AUDITED_TITLES[name], "", intervalChart(estimates, domain, marker))
      );
    };
    const charts = sideBySide(
      chart("statisticalParity", [0, 0.1]),
      chart("fourFifthsRatio", [0, 1], FOUR_FIFTHS),
    );
    return section(`By ${title}, within each ${by}`, INTERVALS_INTRO, charts, table(gapsTable(by, views)));
  });
  const details = strata.map((stratum) => {
    const tables = viewsOf(stratum).flatMap((view) => [impactTable(view, stratum), outcomesTable(view)]);
    return section(stratumLabel(by, stratum.value), "", list(stratum.findings), tables.map(shownTable));
  });
  return [...overviews, ...details];
}

export function auditSections(whole: WholeAudit): Part[] {
  if (whole.strata) return strataSections(whole);
  return [
    ...viewsOf(whole).map((view) => groupsSection(view, whole)),
    overallSection(whole),
    thresholdsSection(whole),
    calibrationSection(whole),
  ];
}
