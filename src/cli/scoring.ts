// What the commands that score new rows share: their input flags, and opening the model and its context.
import { z } from "zod";
import { loadGraphSchema, readingFields } from "../data/index.ts";
import { InputError } from "../errors.ts";
import { loadModel, type Model } from "../model/index.ts";
import { loadMethod } from "../study/index.ts";

const file = z.string().min(1);

export const scoredFlags = z.strictObject({
  model: file.describe("model.safetensors, as fprompt train wrote it"),
  method: file.optional().describe("module of your own method, if that trained the model"),
  nodes: loadGraphSchema.shape.nodes,
  edges: loadGraphSchema.shape.edges,
  context: file.optional().describe("table of known people, to which each row of --nodes attaches alone"),
  contextEdges: file.optional().describe("edge list among the known people, where --edges does not hold it"),
  ...readingFields,
  id: readingFields.id.describe("column with each row's id (default: the one of training)"),
});

export function scoredInput({ model, method, context, contextEdges, ...table }: z.input<typeof scoredFlags>) {
  if (contextEdges && !context) throw new InputError("--context-edges needs the table of --context.");
  return {
    table,
    files: [model, table.nodes, table.edges, context, contextEdges].filter(
      (path) => typeof path === "string",
    ),
    openModel: async () => loadModel(model, { method: method ? await loadMethod(method) : undefined }),
    /** Undefined without --context. */
    async openContext(opened: Model, options: Parameters<Model["context"]>[1]) {
      // The known people's links may all stand in --edges.
      const edges = contextEdges ?? (opened.state.linkRule.kind === "given" ? [] : undefined);
      return context === undefined ? undefined : opened.context({ ...table, nodes: context, edges }, options);
    },
  };
}
