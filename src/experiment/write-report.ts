// Saves a result as one self-contained HTML page.
import { type Report, renderReport } from "../report/index.ts";
import type { AuditResult } from "./audit.ts";
import { checkOutputFile } from "./output.ts";

export function auditReport(audit: AuditResult): Report {
  return { kind: "audit", audit, data: audit.data, settings: audit.config, hashes: audit.hashes };
}

export async function writeReport(result: Report | AuditResult, path: string): Promise<void> {
  const report = "kind" in result ? result : auditReport(result);
  // Input files are hashed under their paths.
  const file = await checkOutputFile(path, Object.keys(report.hashes ?? {}));
  await file.write(await renderReport(report));
}
