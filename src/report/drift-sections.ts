// The drift report's cards, table and charts.
import { NOTABLE_INDEX, SHIFTED_INDEX, type Stability } from "../explain/index.ts";
import type { DriftResult } from "../model/index.ts";
import { printableLine } from "../printable.ts";
import { counted, percent } from "../wording.ts";
import { driftTable, driftVerdict, indexText } from "./drift-table.ts";
import { figure, html, type Markup, type Part, section, sideBySide, table } from "./html.ts";
import {
  asPercent,
  bottomAxis,
  legend,
  line,
  linearAxis,
  shortened,
  svg,
  text,
  uprightGrid,
  WIDTH,
  xIn,
} from "./plot.ts";
import { ACCENT, INK, WARM } from "./style.ts";

const MOST_CHARTS = 7;
const ROW_HEIGHT = 18;
const LABEL_WIDTH = 180;
const BAR = { width: 6 };

/** Two bars for each bin. */
function sharesChart({ bins }: Stability): Markup {
  const area = { left: LABEL_WIDTH + 12, right: WIDTH - 20, top: 4, bottom: 4 + ROW_HEIGHT * bins.length };
  const axis = linearAxis([0, ...bins.flatMap(({ before, now }) => [before, now])], asPercent);
  const bar = (share: number, y: number, colour: string) =>
    share > 0 &&
    line(
      [
        [area.left, y],
        [xIn(area, axis, share), y],
      ],
      colour,
      BAR,
    );
  const rows = bins.map(({ name, before, now }, row) => {
    const y = area.top + ROW_HEIGHT * (row + 0.5);
    const label = shortened(printableLine(name), LABEL_WIDTH);
    return [text(label, [area.left - 8, y], "end", INK), bar(before, y - 3, ACCENT), bar(now, y + 3, WARM)];
  });
  const entries = [
    { name: "Training", colour: ACCENT },
    { name: "Now", colour: WARM },
  ];
  const key = legend(entries, area.left, area.bottom + 24);
  return svg(key.end, uprightGrid(area, axis), bottomAxis(area, axis), rows, key.marks);
}

const driftCard = (title: string, value: string, remark: string, isConcern = false) =>
  html`<div class="card ${isConcern && "concern"}"><span>${title}</span><b>${value}</b><em>${remark}</em></div>`;

export function driftCards({ shifted, columns, score, approved, rows }: DriftResult): Part {
  return html`<div class="cards">${[
    driftCard(
      "Shifted columns",
      `${shifted.length} of ${columns.length}`,
      `In ${counted(rows, "row")}`,
      shifted.length > 0,
    ),
    score !== null &&
      driftCard(
        "The score's index",
        indexText(score.psi),
        driftVerdict(score.psi),
        score.psi > SHIFTED_INDEX,
      ),
    approved !== null &&
      driftCard("Approved", `${percent(approved.now)}%`, `${percent(approved.before)}% in training`),
  ]}</div>`;
}

export function driftSections(result: DriftResult): Part[] {
  const { score, columns } = result;
  const moved = columns.filter(({ psi }, rank) => rank === 0 || psi > NOTABLE_INDEX).slice(0, MOST_CHARTS);
  const charts = [...(score ? [{ ...score, name: "Chance of the favourable outcome" }] : []), ...moved].map(
    (own) => figure(own.name, `Index ${indexText(own.psi)}`, sharesChart(own)),
  );
  return [
    section("Each column", "", table(driftTable(result))),
    section(
      "What moved most",
      "The share of the rows in each range or category, in training and now.",
      sideBySide(charts),
    ),
  ];
}
