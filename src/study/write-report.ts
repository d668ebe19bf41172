// Saves a result as one self-contained HTML page.

import type { AuditResult } from "../audit/index.ts";
import { InputError } from "../errors.ts";
import type { DriftResult } from "../model/index.ts";
import { type Report, renderReport } from "../report/index.ts";
import { checkOutputFile, REPORT_KINDS } from "../storage/index.ts";
import type { ComparisonSummary } from "./compare.ts";
import { comparisonReport, searchReport } from "./comparison-output.ts";
import type { SearchSummary } from "./search.ts";
import type { TrainResult, TrainSummary } from "./train.ts";
import { summaryOf, trainingReport } from "./train-output.ts";

export function auditReport(audit: AuditResult): Report {
  return { kind: "audit", audit, data: audit.data, settings: audit.config, hashes: audit.hashes };
}

export function driftReport(drift: DriftResult): Report {
  return { kind: "drift", drift, data: drift.data, settings: drift.config, hashes: drift.hashes };
}

type Reportable =
  Report | DriftResult | AuditResult | TrainResult | TrainSummary | ComparisonSummary | SearchSummary;

async function reportOf(result: Reportable): Promise<Report> {
  if (typeof result !== "object" || result === null || result instanceof Promise) {
    throw new InputError(
      "writeReport takes an awaited result of train, compare, search, audit or drift, then a path.",
    );
  }
  if ("kind" in result) return result;
  if ("shifted" in result) return driftReport(result);
  if ("methods" in result) return comparisonReport(result);
  if ("yardsticks" in result && !Object.hasOwn(result, "policy")) {
    throw new InputError(
      "This result is from fprompt 0.1.0, and lacks the policy that a report now shows. Read the report.html that was saved with it, or run it again.",
    );
  }
  if ("curve" in result) return trainingReport("model" in result ? summaryOf(result) : result);
  if ("yardsticks" in result) return searchReport(result);
  return auditReport(result);
}

/** Writes the result of `train`, `compare`, `search` or `audit` as one self-contained HTML page. */
export async function writeReport(result: Reportable, path: string): Promise<void> {
  const report = await reportOf(result);
  // Input files are hashed under their paths.
  const file = await checkOutputFile(path, REPORT_KINDS[report.kind], Object.keys(report.hashes ?? {}));
  await file.write(await renderReport(report));
}
