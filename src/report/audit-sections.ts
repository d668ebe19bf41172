// The sections of a report that show an audit.

import { FOUR_FIFTHS } from "../audit/index.ts";
import { type Audit, type AuditedName, GAP_NAMES, METRIC_TITLES, MIN_GROUP_SIZE } from "../metrics/index.ts";
import { percent } from "../wording.ts";
import {
  AUDITED_TITLES,
  calibrationTable,
  groupsTable,
  overallTable,
  RATE_TITLES,
  type RateName,
} from "./audit-tables.ts";
import { calibrationChart, intervalChart, lineChart } from "./charts.ts";
import { figure, html, type Part, section, sideBySide, table } from "./html.ts";
import { PALETTE } from "./style.ts";

type Verdict = [text: string, isConcern: boolean];

function gapVerdict(low: number): Verdict {
  return low > 0 ? ["More than chance", true] : ["Cannot be told from zero", false];
}

function ratioVerdict(low: number, high: number): Verdict {
  if (high < FOUR_FIFTHS) return ["Below four fifths", true];
  return low >= FOUR_FIFTHS ? ["At or above four fifths", false] : ["May be below four fifths", true];
}

function card(audit: Audit, name: AuditedName): Part {
  const interval = audit.intervals[name];
  if (!interval) return false;
  const { low, high } = interval;
  const isGap = GAP_NAMES.some((gap) => gap === name);
  const [verdict, isConcern] = isGap
    ? gapVerdict(low)
    : name === "fourFifthsRatio"
      ? ratioVerdict(low, high)
      : [];
  return html`<div class="card ${isConcern === true && "concern"}"><span>${AUDITED_TITLES[name]}</span>
<b>${percent(audit[name])}<small>${isGap ? " points" : "%"}</small></b>
<span>95% interval ${percent(low)}–${percent(high)}</span><em>${verdict}</em>
${name in audit.reasons && html`<span>Leaves out groups too small to tell</span>`}</div>`;
}

export function headlineCards(audit: Audit): Part {
  const names = [
    audit.auc === null ? "accuracy" : "auc",
    "statisticalParity",
    "equalOpportunity",
    "fourFifthsRatio",
  ] as const;
  return html`<div class="cards">${names.map((name) => card(audit, name))}</div>`;
}

const RATE_CAPTIONS: [RateName, string][] = [
  ["favourableRate", "Of everyone in the group. Parity compares these."],
  ["outcomeRate", "What really happened, whatever was decided."],
  [
    "truePositiveRate",
    "Favourable decisions among those with the favourable outcome. Equal opportunity compares these.",
  ],
  [
    "falsePositiveRate",
    "Favourable decisions among those with another outcome. Equalized odds compares these too.",
  ],
];

export async function groupsSection(audit: Audit): Promise<Part> {
  if (audit.groups.length === 0) return false;
  const figures = RATE_CAPTIONS.map(async ([rate, caption]) => {
    const estimates = audit.groups.flatMap((group) =>
      group[rate] ? [{ name: group.name, ...group[rate] }] : [],
    );
    return estimates.length > 0 && figure(RATE_TITLES[rate], caption, await intervalChart(estimates, [0, 1]));
  });
  const intro = "Dots are measured rates; bars are 95% intervals, which are wider for smaller groups.";
  return section("Group by group", intro, sideBySide(await Promise.all(figures)), table(groupsTable(audit)));
}

export async function overallSection(audit: Audit): Promise<Part> {
  const gaps = GAP_NAMES.flatMap((name) => {
    const [value, interval] = [audit[name], audit.intervals[name]];
    return value !== null && interval
      ? [{ name: METRIC_TITLES[name].replace(" gap", ""), value, ...interval }]
      : [];
  });
  const caption =
    "The largest difference between two groups. One whose bar reaches 0 cannot be told from zero, and may still be as large as the bar's other end.";
  const chart = gaps.length > 0 && figure("Gaps", caption, await intervalChart(gaps, [0, 0.1]));
  return section("All metrics", "", sideBySide(table(overallTable(audit)), chart));
}

export async function calibrationSection(audit: Audit): Promise<Part> {
  const calibrated = audit.groups.filter((group) => group.calibration);
  if (calibrated.length === 0) return false;
  const largest = calibrated.toSorted((a, b) => b.labelledRows - a.labelledRows).slice(0, PALETTE.length);
  const series = calibrated
    .filter((group) => largest.includes(group))
    .map(({ name, calibration }) => ({
      name,
      points: (calibration?.bins ?? [])
        .filter(({ observed }) => observed.of >= MIN_GROUP_SIZE)
        .map(({ predicted, observed }) => ({ x: predicted, y: observed.value })),
    }));
  const only =
    largest.length < calibrated.length ? ` Only the ${largest.length} largest groups are drawn.` : "";
  const caption = `A point for each tenth of the range that holds ${MIN_GROUP_SIZE} rows or more.${only}`;
  const chart =
    series.some(({ points }) => points.length > 0) &&
    figure("Chance of the favourable outcome", caption, await calibrationChart(series));
  const intro = "A score means the same in every group when each group's line follows the diagonal.";
  return section("Calibration", intro, sideBySide(chart, table(calibrationTable(audit))));
}

export async function thresholdsSection({ acrossThresholds, threshold }: Audit): Promise<Part> {
  if (acrossThresholds.length === 0) return false;
  const chart = async (
    title: string,
    names: Exclude<keyof (typeof acrossThresholds)[number], "threshold">[],
  ) => {
    const series = names
      .filter((name) => acrossThresholds.some((point) => point[name] !== null))
      .map((name) => ({
        name: METRIC_TITLES[name],
        points: acrossThresholds.map((point) => ({ x: point.threshold, y: point[name] })),
      }));
    const options = { xTitle: "Threshold", marker: threshold ?? undefined, fromZero: true };
    return series.length > 0 && figure(title, "", await lineChart(series, options));
  };
  const marker = threshold === null ? "" : ` The dashed line is the one in use, ${threshold}.`;
  return section(
    "Across thresholds",
    `A small gap at one threshold need not hold at another.${marker}`,
    sideBySide(
      await chart("Gaps", ["statisticalParity", "equalOpportunity"]),
      await chart("Decisions", ["balancedAccuracy", "positiveRate"]),
    ),
  );
}
