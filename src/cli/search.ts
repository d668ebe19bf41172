// fprompt search

import { formatSummary, formatTrials } from "../report/index.ts";
import { checkOutputFolder } from "../storage/index.ts";
import {
  SEARCH_FILES,
  search,
  searchFiles,
  searchReport,
  searchSchema,
  searchSummary,
} from "../study/index.ts";
import { defineCommand, outputFlags } from "./command.ts";
import { dataFlags, loadData } from "./data.ts";
import { methodFlag, methodFrom } from "./method.ts";
import { EXIT_HELP, exitIfMissed, POLICY_KEYS, policyFlags } from "./policy.ts";
import { flagsOf } from "./spelling.ts";
import { studyOptions } from "./study.ts";

export const command = defineCommand({
  sections: {
    data: dataFlags,
    policy: policyFlags,
    search: searchSchema.omit({ ...POLICY_KEYS, checkpoints: true }).extend({ method: methodFlag }),
    output: outputFlags,
  },
  examples: [
    "fprompt search --dataset german --max-gap 0.03 --out search",
    "fprompt search --dataset german --space units=16,32 --space lasso=0.05,0.1,0.2",
  ],
  afterword: EXIT_HELP,
  async run({ data, policy, search: options, output: { out } }, { terminal, signal }) {
    const folder = out && (await checkOutputFolder(out, SEARCH_FILES, [data.nodes, data.edges], "search"));
    const method = await methodFrom(options.method);
    const graph = await loadData(data, options, terminal, signal);
    const result = await search(graph, {
      ...policy,
      ...options,
      method,
      ...studyOptions(out, terminal, signal),
    });
    if (folder) await folder.write(await searchFiles(result));

    const report = searchReport(result);
    const flags = Object.entries({ ...result.best, method: options.method }).flatMap(flagsOf);
    const parts = [
      formatSummary(report),
      formatTrials(report),
      `To train and save the choice, give fprompt train the same data and:\n${flags.join(" ")}`,
    ];
    terminal.alerts(result.alerts);
    terminal.result(searchSummary(result), parts.join("\n"));
    if (result.resumed > 0)
      terminal.note(`Resumed: ${result.resumed} of the results were in ${out} already.`);
    for (const note of report.notes ?? []) terminal.note(`note: ${note}`);
    if (folder) terminal.note(`Wrote ${SEARCH_FILES.join(", ")} to ${out}.`);
    exitIfMissed(result.policy, terminal);
  },
});
