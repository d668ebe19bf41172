// An audit's result in plain sentences, in the order in which to read them.

import type { Audit } from "../metrics/index.ts";
import { counted, listed, quoted } from "../wording.ts";
import { type Stratum, stratumLabel, type View, viewsOf, type WholeAudit } from "./breakdown.ts";
import {
  briefSentences,
  calibrationSentence,
  constantSentence,
  FOUR_FIFTHS,
  fourFifthsSentence,
  impactSentence,
  leftOutSentences,
  oddsSentence,
  opportunitySentence,
  paritySentence,
  scopeSentence,
  utilitySentence,
} from "./sentences.ts";

const said = (sentences: readonly (string | undefined | false)[]) =>
  sentences.filter((sentence) => typeof sentence === "string");

/** The findings that depend on how the rows are grouped, a topic at a time. */
export function groupFindings(audit: Audit): string[] {
  return [
    [paritySentence(audit)],
    [fourFifthsSentence(audit), impactSentence(audit)],
    [audit.labelledRows > 0 && opportunitySentence(audit)],
    [oddsSentence(audit)],
    [calibrationSentence(audit)],
    leftOutSentences(audit),
  ]
    .map((topic) => said(topic).join(" "))
    .filter((topic) => topic !== "");
}

function briefFinding({ title, audit }: View): string {
  const sentences =
    audit.statisticalParity === null
      ? [paritySentence(audit)]
      : [fourFifthsSentence(audit), impactSentence(audit), ...briefSentences(audit)];
  return `By ${title}: ${said(sentences).join(" ")}`;
}

/** Names the strata in which each finding holds. */
function strataFindings(whole: WholeAudit, by: string, strata: readonly Stratum[]): string[] {
  const label = ({ value }: Stratum) => stratumLabel(by, value);
  const constant = strata.filter((stratum) => stratum.noBetterThanConstant).map(label);
  const views = viewsOf(strata[0]).map(({ title }, index) => {
    const where = (holds: (audit: Audit) => boolean) =>
      strata.filter((stratum) => holds(viewsOf(stratum)[index].audit)).map(label);
    const clause = (labels: readonly string[], text: string) =>
      labels.length > 0 && `${text} in ${listed(labels)}.`;
    const clauses = said([
      clause(
        where(({ fourFifthsRatio }) => (fourFifthsRatio ?? 1) < FOUR_FIFTHS),
        "The lowest rate falls short of four fifths of the highest",
      ),
      clause(
        where(({ intervals }) => (intervals.statisticalParity?.low ?? 0) > 0),
        "The parity gap is more than chance would explain",
      ),
      clause(
        where(({ intervals }) => (intervals.equalOpportunity?.low ?? 0) > 0),
        "The equal opportunity gap is more than chance would explain",
      ),
      clause(
        where(({ statisticalParity }) => statisticalParity === null),
        "No gap can be measured",
      ),
    ]);
    return `By ${title}: ${clauses.join(" ") || "No gap can be told from zero, in any of them."}`;
  });
  return said([
    constant.length > 0 &&
      `In ${listed(constant)} the decisions are no better than a constant model's, so small gaps say nothing of fairness.`,
    scopeSentence(whole),
    `Each of the ${counted(strata.length, "value")} of ${quoted(by)} is audited by itself, and nothing is pooled.`,
    ...views,
  ]);
}

export function findingsOf(whole: WholeAudit): string[] {
  if (whole.strata && whole.by !== undefined) return strataFindings(whole, whole.by, whole.strata);
  const byView = whole.attributes ? viewsOf(whole).map(briefFinding) : groupFindings(whole);
  return said([constantSentence(whole), scopeSentence(whole), utilitySentence(whole), ...byView]);
}
