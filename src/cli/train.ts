// fprompt train

import { formatMethods } from "../report/index.ts";
import { checkOutputFolder, hashFiles } from "../storage/index.ts";
import {
  methodRuns,
  summaryOf,
  TRAIN_FILES,
  train,
  trainFiles,
  trainSchema,
  withPretrained,
} from "../study/index.ts";
import { defineCommand, outputFlags } from "./command.ts";
import { dataFlags, loadData } from "./data.ts";
import { methodFlag, methodFrom } from "./method.ts";

export const command = defineCommand({
  sections: { data: dataFlags, training: trainSchema.extend({ method: methodFlag }), output: outputFlags },
  examples: [
    "fprompt train --dataset credit --runs 10",
    "fprompt train --nodes people.csv --edges links.csv --id user_id --label repaid --sensitive gender --out loans",
  ],
  async run({ data, training, output }, { terminal, signal }) {
    const inputs = [data.nodes, data.edges, training.pretrained].filter((path) => typeof path === "string");
    const folder = output.out && (await checkOutputFolder(output.out, TRAIN_FILES, inputs, "training"));
    const options = await withPretrained({ ...training, method: await methodFrom(training.method) });
    const graph = await loadData(data, training, terminal, signal);
    const hashes = await hashFiles(inputs);
    const trained = await train(graph, {
      ...options,
      signal,
      onProgress: terminal.trainingProgress,
    });
    const result = { ...trained, hashes: { ...hashes, ...trained.hashes } };
    if (folder) {
      const files = await trainFiles(result);
      signal.throwIfAborted();
      await folder.write(files);
      terminal.note(`Wrote ${TRAIN_FILES.join(", ")} to ${output.out}.`);
    }

    for (const note of new Set(result.runs.flatMap((run) => run.notes))) terminal.note(`note: ${note}`);
    terminal.result(summaryOf(result), `Test nodes of ${graph.name}\n${formatMethods(methodRuns(result))}`);
  },
});
