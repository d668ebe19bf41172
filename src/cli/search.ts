// fprompt search
import { join } from "node:path";
import { SEARCH_FILES, searchFiles, searchReport, searchSummary } from "../experiment/compare-output.ts";
import { checkOutputFolder } from "../experiment/output.ts";
import { type SearchResult, search, searchSchema } from "../experiment/search.ts";
import { formatMethods, formatTrials } from "../report/index.ts";
import { defineCommand, outputFlags } from "./command.ts";
import { dataFlags, loadData } from "./data.ts";
import { kebabCase } from "./flags.ts";

function flagOf([name, value]: [string, unknown]): string {
  if (typeof value === "boolean") return `--${value ? "" : "no-"}${kebabCase(name)}`;
  return `--${kebabCase(name)} ${value}`;
}

function trainFlags({ methodOptions = {}, ...settings }: SearchResult["best"]): string {
  const stated = Object.entries(settings).filter(([, value]) => value !== undefined);
  const own = Object.entries(methodOptions).map(([name, value]) => `--method-options ${name}=${value}`);
  return [...stated.map(flagOf), ...own].join(" ");
}

export const command = defineCommand({
  sections: { data: dataFlags, search: searchSchema.omit({ checkpoints: true }), output: outputFlags },
  examples: [
    "fprompt search --dataset german --max-gap 0.03 --out search",
    "fprompt search --dataset german --space gapPenalty=0.25,1,4 --space learningRate=0.001,0.005",
  ],
  async run({ data, search: options, output: { out } }, { terminal, signal }) {
    const folder = out && (await checkOutputFolder(out, SEARCH_FILES, [data.nodes, data.edges]));
    const graph = await loadData(data, terminal, signal);
    const result = await search(graph, {
      ...options,
      checkpoints: out && join(out, "checkpoints"),
      signal,
      onProgress: terminal.trainingProgress,
    });
    if (folder) {
      await folder.write(await searchFiles(result));
      terminal.note(`Wrote ${SEARCH_FILES.join(", ")} to ${out}.`);
    }

    const report = searchReport(result);
    if (result.resumed > 0)
      terminal.note(`Resumed: ${result.resumed} of the results were in ${out} already.`);
    for (const note of report.notes ?? []) terminal.note(`note: ${note}`);
    const parts = [
      formatTrials(report),
      `Test nodes of ${graph.name}\n${formatMethods(report.methods)}`,
      `To train and save the choice, give fprompt train the same data and:\n${trainFlags(result.best)}`,
    ];
    terminal.result(searchSummary(result), parts.join("\n"));
  },
});
