// fprompt predict
import { z } from "zod";
import { loadGraphSchema, readingFields } from "../data/index.ts";
import { InputError } from "../errors.ts";
import { loadModel, type Predictions, predictionsCsv, predictSchema } from "../model/index.ts";
import { checkOutputFile } from "../storage/index.ts";
import { loadMethod } from "../study/index.ts";
import { profiled } from "../training/index.ts";
import { counted, quoted } from "../wording.ts";
import { defineCommand } from "./command.ts";

const file = z.string().min(1);

const inputFlags = z.strictObject({
  model: file.describe("model.safetensors, as fprompt train wrote it"),
  method: file.optional().describe("module of your own method, if that trained the model"),
  nodes: loadGraphSchema.shape.nodes,
  edges: loadGraphSchema.shape.edges,
  context: file.optional().describe("table of known people, to which each row of --nodes attaches alone"),
  contextEdges: file.optional().describe("edge list among the known people, where --edges does not hold it"),
  ...readingFields,
  id: readingFields.id.describe("column with each row's id (default: the one of training)"),
});

const outputFlags = z.strictObject({ out: file.describe("CSV file to write the scores and decisions to") });

function describeDecisions(
  { classes, decisions }: Predictions,
  favourable: number,
  threshold: number,
): string {
  const count = decisions.filter((decision) => decision === favourable).length;
  const rule = ` The score is the probability of ${quoted(classes[1])}, which is decided from ${threshold}.`;
  const share = `${count} of ${counted(decisions.length, "row")} got the favourable decision, ${quoted(classes[favourable])}.`;
  return classes.length === 2 ? share + rule : share;
}

export const command = defineCommand({
  sections: { input: inputFlags, scoring: predictSchema, output: outputFlags },
  examples: [
    "fprompt predict --model loans/model.safetensors --nodes applicants.csv --reasons 4 --out decisions.csv",
    "fprompt predict --model loans/model.safetensors --nodes people.csv --edges links.csv --out scores.csv",
    "fprompt predict --model loans/model.safetensors --nodes applicants.csv --context people.csv --out scores.csv",
  ],
  async run({ input, scoring, output }, { terminal, signal }) {
    const { model: path, method, context, contextEdges, ...table } = input;
    if (contextEdges && !context) throw new InputError("--context-edges needs the table of --context.");
    if (scoring.certify && context)
      throw new InputError("--certify works on a whole graph. Leave out --context.");
    const out = await checkOutputFile(output.out, "the output of predict", [
      path,
      table.nodes,
      table.edges,
      context,
      contextEdges,
    ]);
    const model = await loadModel(path, { method: method ? await loadMethod(method) : undefined });
    const { linkRule, classes, blueprint } = model.state;
    const watch = { signal, onProgress: terminal.loadProgress };
    const options = predictSchema.parse(scoring);
    const { profile, certify, reasons, ...device } = options;
    const { acceptShift } = options;

    const againstContext = async (nodes: string) => {
      // The known people's links may all stand in --edges.
      const edges = contextEdges ?? (linkRule.kind === "given" ? [] : undefined);
      const known = await model.context({ ...table, nodes, edges }, { ...device, ...watch });
      terminal.note(known.summary.join("\n"));
      return profiled(options, () => known.predict(table, { ...watch, acceptShift, reasons }));
    };
    const scoringDone = context ? againstContext(context) : model.predict(table, { ...options, ...watch });
    const predictions = await scoringDone.finally(() => model.dispose());
    terminal.note([...predictions.summary, ...predictions.notes.map((note) => `note: ${note}`)].join("\n"));

    signal.throwIfAborted();
    await out.write(predictionsCsv(predictions, { reasonCount: reasons }));
    terminal.note(describeDecisions(predictions, classes.favourable, blueprint.threshold));
    terminal.note(`Wrote ${output.out}.`);
  },
});
