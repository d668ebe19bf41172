// The headline figures of an audit, each with its verdict.

import { type Breakdown, FOUR_FIFTHS, viewsOf } from "../audit/index.ts";
import { type Audit, type AuditedName, GAP_NAMES, type Interval } from "../metrics/index.ts";
import { percent } from "../wording.ts";
import { AUDITED_TITLES } from "./audit-tables.ts";
import { alert, html, type Part } from "./html.ts";

type Verdict = [text: string, isConcern: boolean];

function verdictOf(name: AuditedName, { low, high }: Interval): Verdict | undefined {
  if (name === "fourFifthsRatio") {
    if (high < FOUR_FIFTHS) return ["Below four fifths", true];
    return low >= FOUR_FIFTHS ? ["At or above four fifths", false] : ["May be below four fifths", true];
  }
  if (!GAP_NAMES.some((gap) => gap === name)) return undefined;
  return low > 0 ? ["More than chance", true] : ["Cannot be told from zero", false];
}

function card(audit: Audit, name: AuditedName, title = AUDITED_TITLES[name]): Part {
  const interval = audit.intervals[name];
  if (!interval) return false;
  const [verdict, isConcern = false] = verdictOf(name, interval) ?? [];
  const isVoid = verdict !== undefined && !isConcern && audit.noBetterThanConstant;
  const unit = GAP_NAMES.some((gap) => gap === name) ? " points" : "%";
  return html`<div class="card ${isConcern && "concern"}"><span>${title}</span>
<b>${percent(audit[name])}<small>${unit}</small></b>
<span>95% interval ${percent(interval.low)}–${percent(interval.high)}</span><em>${isVoid ? "Says nothing of fairness" : verdict}</em>
${name in audit.reasons && html`<span>Leaves out small groups</span>`}</div>`;
}

export function constantCard({ noBetterThanConstant }: Audit): Part {
  return (
    noBetterThanConstant &&
    alert("These decisions are no better than a constant model's, as far as these rows show.")
  );
}

/** Of several attributes, the ratio of each; of one, its gaps too. */
export function headlineCards(whole: Breakdown): Part {
  const views = viewsOf(whole);
  const fairness =
    views.length > 1
      ? views.map(({ title, audit }) => card(audit, "fourFifthsRatio", `Ratio by ${title}`))
      : (["statisticalParity", "equalOpportunity", "fourFifthsRatio"] as const).map((name) =>
          card(whole, name),
        );
  const utility = card(whole, whole.auc === null ? "accuracy" : "auc");
  return html`<div class="cards">${utility}${fairness}</div>`;
}
