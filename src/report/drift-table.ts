// Drift in sentences and in a table, for the terminal and for the page.
import { NOTABLE_INDEX, SHIFTED_INDEX } from "../explain/index.ts";
import type { DriftResult } from "../model/index.ts";
import { counted, listed, percent } from "../wording.ts";
import { paragraph, type TextTable, toTerminal } from "./table.ts";

export const indexText = (psi: number) => psi.toFixed(3);

export function driftVerdict(psi: number): string {
  if (psi > SHIFTED_INDEX) return "shifted";
  return psi > NOTABLE_INDEX ? "moved a little" : "stable";
}

export function driftFindings({ shifted, columns, score, approved, rows }: DriftResult): string[] {
  const notable = columns
    .filter(({ psi }) => psi > NOTABLE_INDEX && psi <= SHIFTED_INDEX)
    .map(({ name }) => name);
  return [
    shifted.length > 0
      ? `${counted(shifted.length, "column")} of ${columns.length} shifted since training: ${listed(shifted)}. Check units and spelling first; if the people have changed, train again.`
      : `No column has shifted since training, over these ${counted(rows, "row")}.`,
    notable.length > 0 && `Moved a little: ${listed(notable)}.`,
    score && `The score's index is ${indexText(score.psi)}: ${driftVerdict(score.psi)}.`,
    approved && `${percent(approved.now)}% are approved, against ${percent(approved.before)}% in training.`,
  ].filter((finding) => typeof finding === "string");
}

export function driftTable({ columns }: DriftResult): TextTable {
  return {
    header: ["Column", "Stability index", "Verdict", "Missing before, %", "Missing now, %", "Unseen, %"],
    rows: columns.map(({ name, psi, missing, unseen }) => [
      name,
      indexText(psi),
      driftVerdict(psi),
      percent(missing.before),
      percent(missing.now),
      percent(unseen),
    ]),
    notes: [
      `The population stability index is 0 for equal distributions. Over ${NOTABLE_INDEX} a column has moved a little, and over ${SHIFTED_INDEX} it has shifted. Unseen values are categories that the model does not know, and numbers far beyond those of training.`,
    ],
  };
}

/** The result of `drift`, for a terminal. */
export const formatDrift = (result: DriftResult) =>
  [driftFindings(result).map(paragraph).join("\n"), toTerminal(driftTable(result))].join("\n\n");
