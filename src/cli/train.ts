// fprompt train

import { formatSummary } from "../report/index.ts";
import { checkOutputFolder, hashFiles } from "../storage/index.ts";
import {
  needsYardstick,
  summaryOf,
  TRAIN_FILES,
  train,
  trainFiles,
  trainingReport,
  trainSchema,
  withPretrained,
} from "../study/index.ts";
import { defineCommand, outputFlags } from "./command.ts";
import { dataFlags, loadData } from "./data.ts";
import { methodFlag, methodFrom } from "./method.ts";
import { EXIT_HELP, exitIfMissed, POLICY_KEYS, policyFlags } from "./policy.ts";

export const command = defineCommand({
  sections: {
    data: dataFlags,
    policy: policyFlags,
    training: trainSchema.omit(POLICY_KEYS).extend({ method: methodFlag }),
    output: outputFlags,
  },
  examples: [
    "fprompt train --dataset credit --runs 10",
    "fprompt train --nodes people.csv --edges links.csv --id user_id --label repaid --sensitive gender --out loans",
    "fprompt train --dataset credit --approve 0.6 --min-ratio 0.9 --out credit",
  ],
  afterword: EXIT_HELP,
  async run({ data, policy, training, output }, { terminal, signal }) {
    const inputs = [data.nodes, data.edges, training.pretrained].filter((path) => typeof path === "string");
    const folder = output.out && (await checkOutputFolder(output.out, TRAIN_FILES, inputs, "training"));
    const options = await withPretrained({
      ...policy,
      ...training,
      method: await methodFrom(training.method),
    });
    const graph = await loadData(data, training, terminal, signal);
    const hashes = await hashFiles(inputs);
    const trained = await train(graph, {
      ...options,
      // The report shows what the method gained.
      yardsticks: training.yardsticks ?? (Boolean(folder) && needsYardstick(options)),
      signal,
      onProgress: terminal.trainingProgress,
    });
    const result = { ...trained, hashes: { ...hashes, ...trained.hashes } };
    if (folder) {
      const files = await trainFiles(result);
      signal.throwIfAborted();
      await folder.write(files);
    }

    terminal.alerts(result.alerts);
    terminal.result(summaryOf(result), formatSummary(trainingReport(result)));
    for (const note of new Set(result.runs.flatMap((run) => run.notes))) terminal.note(`note: ${note}`);
    if (folder) terminal.note(`Wrote ${TRAIN_FILES.join(", ")} to ${output.out}.`);
    exitIfMissed(result.policy, terminal);
  },
});
