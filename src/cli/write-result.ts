// The folder of a command whose only files are its result and its report.
import { toJson } from "../printable.ts";
import { renderReport } from "../report/index.ts";
import type { checkOutputFolder } from "../storage/index.ts";

export async function writeResult(
  folder: Awaited<ReturnType<typeof checkOutputFolder>>,
  result: unknown,
  report: Parameters<typeof renderReport>[0],
  signal: AbortSignal,
): Promise<void> {
  const page = await renderReport(report);
  signal.throwIfAborted();
  await folder.write({ "result.json": toJson(result), "report.html": page });
}
