// `fprompt audit`
import { audit, auditSchema } from "../audit/index.ts";
import { formatAudit } from "../report/index.ts";
import { checkOutputFolder } from "../storage/index.ts";
import { auditReport } from "../study/index.ts";
import { defineCommand, outputFlags } from "./command.ts";
import { writeResult } from "./write-result.ts";

export const command = defineCommand({
  sections: { input: auditSchema, output: outputFlags },
  argument: "data",
  examples: [
    "fprompt audit scored.csv --score p_repay --label repaid --sensitive gender",
    "fprompt audit run/predictions.csv --nodes people.csv --id user_id --label repaid --sensitive gender",
  ],
  async run({ input, output: { out } }, { terminal, signal }) {
    const inputs = [input.data, input.nodes].filter((source) => typeof source === "string");
    const folder =
      out === undefined
        ? undefined
        : await checkOutputFolder(out, ["result.json", "report.html"], inputs, "audit");

    const result = await audit({ ...input, signal });
    for (const line of result.data.summary) terminal.note(line);
    for (const warning of result.data.warnings) terminal.note(`warning: ${warning}`);

    if (folder) {
      await writeResult(folder, result, auditReport(result), signal);
      terminal.note(`Wrote result.json and report.html to ${out}.`);
    }
    terminal.result(result, formatAudit(result));
  },
});
