// fprompt predict
import { z } from "zod";
import { InputError } from "../errors.ts";
import { type Predictions, predictionsCsv, predictSchema } from "../model/index.ts";
import { checkOutputFile } from "../storage/index.ts";
import { profiled } from "../training/index.ts";
import { counted, quoted } from "../wording.ts";
import { defineCommand } from "./command.ts";
import { scoredFlags, scoredInput } from "./scoring.ts";

const outputFlags = z.strictObject({
  out: z.string().min(1).describe("CSV file to write the scores and decisions to"),
});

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
  sections: { input: scoredFlags, scoring: predictSchema, output: outputFlags },
  examples: [
    "fprompt predict --model loans/model.safetensors --nodes applicants.csv --reasons 4 --out decisions.csv",
    "fprompt predict --model loans/model.safetensors --nodes people.csv --edges links.csv --out scores.csv",
    "fprompt predict --model loans/model.safetensors --nodes applicants.csv --context people.csv --out scores.csv",
  ],
  async run({ input, scoring, output }, { terminal, signal }) {
    const { table, files, openModel, openContext } = scoredInput(input);
    if (scoring.certify && input.context)
      throw new InputError("--certify works on a whole graph. Leave out --context.");
    const out = await checkOutputFile(output.out, "the output of predict", files);
    const model = await openModel();
    const { classes, blueprint } = model.state;
    const watch = { signal, onProgress: terminal.loadProgress };
    const options = predictSchema.parse(scoring);
    const { profile, certify, reasons, ...device } = options;
    const { acceptShift } = options;

    const score = async () => {
      const known = await openContext(model, { ...device, ...watch });
      if (!known) return model.predict(table, { ...options, ...watch });
      terminal.note(known.summary.join("\n"));
      return profiled(options, () => known.predict(table, { ...watch, acceptShift, reasons }));
    };
    const predictions = await score().finally(() => model.dispose());
    terminal.note([...predictions.summary, ...predictions.notes.map((note) => `note: ${note}`)].join("\n"));

    signal.throwIfAborted();
    await out.write(predictionsCsv(predictions, { reasonCount: reasons }));
    terminal.note(describeDecisions(predictions, classes.favourable, blueprint.threshold));
    terminal.note(`Wrote ${output.out}.`);
  },
});
