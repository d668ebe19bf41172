// fprompt drift
import { drift, driftSchema } from "../model/index.ts";
import { formatDrift } from "../report/index.ts";
import { checkOutputFolder, hashFiles } from "../storage/index.ts";
import { driftReport } from "../study/index.ts";
import { defineCommand, outputFlags } from "./command.ts";
import { scoredFlags, scoredInput } from "./scoring.ts";
import { writeResult } from "./write-result.ts";

export const command = defineCommand({
  sections: { input: scoredFlags, scoring: driftSchema, output: outputFlags },
  examples: ["fprompt drift --model loans/model.safetensors --nodes applicants.csv --out drift"],
  async run({ input, scoring, output: { out } }, { terminal, signal }) {
    const { table, files, openModel, openContext } = scoredInput(input);
    const folder = out && (await checkOutputFolder(out, ["result.json", "report.html"], files, "drift"));
    const model = await openModel();
    const options = { ...scoring, signal, onProgress: terminal.loadProgress };
    const measure = async () =>
      drift(model, table, { ...options, context: await openContext(model, options) });
    const result = { ...(await measure().finally(() => model.dispose())), hashes: await hashFiles(files) };
    for (const line of result.data.summary) terminal.note(line);
    for (const warning of result.data.warnings) terminal.note(`warning: ${warning}`);

    if (folder) {
      await writeResult(folder, result, driftReport(result), signal);
      terminal.note(`Wrote result.json and report.html to ${out}.`);
    }
    terminal.result(result, formatDrift(result));
  },
});
