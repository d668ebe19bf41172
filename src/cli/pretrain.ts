// fprompt pretrain
import { z } from "zod";
import { checkOutputFile } from "../storage/index.ts";
import { pretrain, pretrainSchema } from "../study/index.ts";
import { defineCommand } from "./command.ts";
import { dataFlags, loadData } from "./data.ts";

const outputFlags = z.strictObject({ out: z.string().min(1).describe("File to write the backbone to") });

export const command = defineCommand({
  sections: { data: dataFlags, pretraining: pretrainSchema, output: outputFlags },
  examples: [
    "fprompt pretrain --dataset pokec-tr --out tr.safetensors",
    "fprompt train --dataset pokec-ba --pretrained tr.safetensors",
  ],
  async run({ data, pretraining, output }, { terminal, signal }) {
    const file = await checkOutputFile(output.out, "a backbone", [data.nodes, data.edges]);
    const graph = await loadData(data, pretraining, terminal, signal);
    if (!graph.labels || !graph.groups) {
      terminal.note("note: Every column that --label, --sensitive or --drop does not name is a feature.");
    }
    const backbone = await pretrain(graph, { ...pretraining, signal, onProgress: terminal.trainingProgress });
    await file.write(backbone.toBytes());
    terminal.note(`Wrote the backbone to ${output.out}.`);
  },
});
