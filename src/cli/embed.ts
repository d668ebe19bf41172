// fprompt embed
import { z } from "zod";
import { type Graph, readingFields } from "../data/index.ts";
import { InputError } from "../errors.ts";
import { ColumnNames } from "../io/index.ts";
import {
  type Embeddings,
  embeddingsCsv,
  loadBackbone,
  loadModel,
  type PretrainedBackbone,
  scoringSchema,
} from "../model/index.ts";
import { checkOutputFile } from "../storage/index.ts";
import { loadMethod } from "../study/index.ts";
import { counted } from "../wording.ts";
import { defineCommand } from "./command.ts";
import { dataFlags, loadData } from "./data.ts";
import { kebabCase } from "./spelling.ts";

const file = z.string().min(1);

const sourceFlags = z.strictObject({
  model: file.optional().describe("model.safetensors, as fprompt train wrote it"),
  method: file.optional().describe("module of your own method, if that trained the model"),
  pretrained: file.optional().describe("a backbone that fprompt pretrain wrote, in place of --model"),
});

const outputFlags = z.strictObject({ out: file.describe("CSV file to write the embeddings to") });

type DataFlags = z.input<typeof dataFlags>;

/** A model reads a table by the rules of its training, so flags that give columns their roles would go unheard. */
function tableOf({ nodes, edges, ...reading }: DataFlags) {
  const stray = Object.keys(reading).find((name) => !(name in readingFields));
  if (stray) throw new InputError(`--${kebabCase(stray)} does not go with --model, which has its own rules.`);
  return nodes && { nodes, edges, ...reading };
}

/** Other columns, the label among them, would enter the embeddings through untrained weights. */
function withKnownColumns(graph: Graph, { state }: PretrainedBackbone): Graph {
  const names = ColumnNames.of(graph.name, graph.features);
  const known = new Set(state.encoding?.columns.map(({ name }) => names.find(name)));
  const features = graph.features.filter((_, position) => known.has(position));
  return features.length > 0 ? { ...graph, features } : graph;
}

export const command = defineCommand({
  sections: { source: sourceFlags, data: dataFlags, embedding: scoringSchema, output: outputFlags },
  examples: [
    "fprompt embed --model loans/model.safetensors --nodes people.csv --edges links.csv --out embeddings.csv",
    "fprompt embed --pretrained backbone.safetensors --nodes people.csv --edges links.csv --id user_id --out embeddings.csv",
  ],
  async run({ source, data, embedding, output }, { terminal, signal }) {
    const { model, method, pretrained } = source;
    const inputs = [model, pretrained, data.nodes, data.edges];
    const out = await checkOutputFile(output.out, "a table of embeddings", inputs);
    const loadGraph = () => loadData(data, embedding, terminal, signal);

    let embeddings: Embeddings;
    if (model && !pretrained) {
      const loaded = await loadModel(model, { method: method ? await loadMethod(method) : undefined });
      const table = (!data.dataset && tableOf(data)) || (await loadGraph());
      embeddings = await loaded.embed(table, { ...embedding, signal, onProgress: terminal.loadProgress });
    } else if (pretrained && !model && !method) {
      const { acceptShift, signal: _, onProgress, ...device } = embedding;
      const backbone = await loadBackbone(pretrained);
      embeddings = backbone.embed(withKnownColumns(await loadGraph(), backbone), device);
    } else {
      throw new InputError(
        "Name either a trained model with --model, or a backbone with --pretrained alone.",
      );
    }

    const { ids, width, notes } = embeddings;
    for (const note of notes) terminal.note(`note: ${note}`);
    signal.throwIfAborted();
    await out.write(embeddingsCsv(embeddings));
    terminal.note(
      `Wrote ${counted(width, "value")} for each of ${counted(ids.length, "row")} to ${output.out}.`,
    );
  },
});
