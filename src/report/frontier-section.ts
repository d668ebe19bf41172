// The record of the search for a fairer model: every model on the way, as charts and as a table.
import { excessOf, type FrontierPoint, type Gaps, hasLimits } from "../policy/index.ts";
import { counted, percent } from "../wording.ts";
import { AUDITED_TITLES } from "./audit-tables.ts";
import { figure, type Markup, type Part, section, sideBySide, table } from "./html.ts";
import { asNumber, asPercent, dot, frame, legend, line, linearAxis, svg, text, upright } from "./plot.ts";
import { LIMITED_METRICS, limitEntries } from "./policy-sentences.ts";
import { ACCENT, INK, PALETTE, WARM } from "./style.ts";
import type { TextTable } from "./table.ts";
import type { PolicyRecord } from "./types.ts";

const MOST_ROWS = 10;
/** So that the axis does not magnify noise. */
const LEAST_ACCURACY_SPAN = 0.02;

const titleOf = (kind: keyof Gaps) =>
  kind === "ratio" ? "Impact ratio" : AUDITED_TITLES[LIMITED_METRICS[kind]];

/** Largest first, so that one that lies on another shows as a ring. */
function landmarks({ frontier, chosen, incumbent, hasFrontier }: PolicyRecord) {
  return [
    ...(hasFrontier ? [{ name: "Unmitigated", point: frontier[0], colour: INK, radius: 7 }] : []),
    ...(incumbent ? [{ name: "Incumbent", point: incumbent, colour: PALETTE[2], radius: 6 }] : []),
    { name: "Chosen", point: frontier[chosen], colour: WARM, radius: 5 },
  ];
}

function frontierChart(policy: PolicyRecord, kind: keyof Gaps): Markup {
  const marked = landmarks(policy);
  const points = [...policy.frontier, ...marked.map(({ point }) => point)];
  const limit = policy.limits[kind];
  const best = kind === "ratio" ? 1 : 0;
  const gaps = [best, limit ?? best, ...points.map((point) => point[kind] ?? best)];
  const accuracies = points.map(({ balancedAccuracy }) => balancedAccuracy);
  const top = Math.min(1, Math.max(...accuracies) + LEAST_ACCURACY_SPAN / 10);
  const { area, at, axes, end } = frame(
    linearAxis(gaps, kind === "ratio" ? asNumber : asPercent, titleOf(kind)),
    linearAxis([...accuracies, top, top - LEAST_ACCURACY_SPAN], asPercent, "Balanced accuracy"),
    200,
  );
  const placeOf = (point: FrontierPoint) => at(point[kind] ?? best, point.balancedAccuracy);
  const way = policy.frontier.map(placeOf);
  const limitAt = (x: number) => [
    upright(area, x, WARM, { dashed: true }),
    text(
      "Limit",
      [x + (kind === "ratio" ? -5 : 5), area.bottom - 10],
      kind === "ratio" ? "end" : "start",
      WARM,
    ),
  ];
  const key = legend(marked, area.left, end);
  return svg(
    key.end,
    axes,
    limit !== undefined && limitAt(at(limit, 0)[0]),
    line(way, ACCENT, { opacity: 0.4 }),
    way.map((place) => dot(place, ACCENT, 2)),
    marked.map(({ point, colour, radius }) => dot(placeOf(point), colour, radius)),
    key.marks,
  );
}

/** Evenly spaced, with the first, the last and the chosen one. */
function shownPositions({ frontier: { length }, chosen }: PolicyRecord): number[] {
  const spaced = Array.from({ length: MOST_ROWS }, (_, row) =>
    Math.round((row * (length - 1)) / (MOST_ROWS - 1)),
  );
  return [...new Set([...spaced, chosen])].sort((a, b) => a - b);
}

function frontierTable(policy: PolicyRecord, positions: readonly number[]): TextTable {
  const { frontier, chosen, incumbent, limits, hasFrontier } = policy;
  const gaps = (["parity", "opportunity", "odds"] as const).filter((kind) => kind in frontier[0]);
  const isLimited = hasLimits(limits);
  const row = (name: string, point: FrontierPoint) => [
    name,
    percent(point.share),
    percent(point.balancedAccuracy),
    ...gaps.map((kind) => percent(point[kind] ?? null)),
    point.ratio.toFixed(2),
    ...(isLimited ? [excessOf({ odds: 0, ...point }, limits) === 0 ? "yes" : "no"] : []),
  ];
  const nameOf = (position: number) => {
    const name = position > 0 ? `Model ${position + 1}` : hasFrontier ? "Unmitigated" : "This model";
    return position === chosen && hasFrontier ? `${name}, chosen` : name;
  };
  const thinned = positions.length < frontier.length;
  return {
    header: [
      "Model",
      "Approved",
      "Balanced accuracy",
      ...[...gaps, "ratio" as const].map(titleOf),
      ...(isLimited ? ["Within limits"] : []),
    ],
    rows: [
      ...positions.map((position) => row(nameOf(position), frontier[position])),
      ...(incumbent ? [row("Incumbent", incumbent)] : []),
    ],
    notes: [
      `Percent but for the ratio, on held-out rows. Each gap is that of the worst pair of groups.${thinned ? ` The result lists all ${frontier.length} models.` : ""}`,
    ],
  };
}

export function frontierSection(policy: PolicyRecord): Part {
  const { frontier, chosen, incumbent, limits, rows, hasGroups, hasFrontier } = policy;
  if (!hasGroups || !(hasFrontier || incumbent)) return false;
  const limited = limitEntries(limits).map(([kind]) => kind);
  const kinds = [...new Set([...limited, "parity", "opportunity"] as const)].slice(
    0,
    Math.max(2, limited.length),
  );
  const charts = kinds.map((kind) =>
    figure(
      titleOf(kind),
      `Up and to the ${kind === "ratio" ? "right" : "left"} is better.`,
      frontierChart(policy, kind),
    ),
  );
  const positions = shownPositions(policy);
  const way =
    frontier.length > 1
      ? `From the unmitigated model, training narrowed the gaps step by step, through ${counted(frontier.length, "model")}. `
      : "";
  return section(
    hasFrontier ? "The search for a fairer model" : "Beside the incumbent",
    `${way}Each is judged at the same share of approvals, on ${counted(rows, "held-out row")}: training or validation rows, scored by weights that were not fitted to their outcomes. Test rows chose nothing.`,
    sideBySide(charts),
    table(frontierTable(policy, positions), positions.indexOf(chosen)),
  );
}
