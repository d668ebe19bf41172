// fprompt doctor
import { z } from "zod";
import { buildAddon, type Finding } from "../../autograd/index.ts";
import { InputError } from "../../errors.ts";
import { TEXT_WIDTH, wrap } from "../../report/index.ts";
import { defineCommand, outputFlags } from "../command.ts";
import { surveyInstallation } from "./survey.ts";

const buildFlags = z.strictObject({
  rebuild: z
    .boolean()
    .default(false)
    .describe("first compile the addon on this machine, with CUDA if there is a toolkit"),
});

function section(title: string, findings: Finding[], failure: string): string {
  const partWidth = Math.max(...findings.map(({ part }) => part.length));
  const lines = findings.map(({ part, works, text }) => {
    const start = `  ${(works ? "ok" : failure).padEnd(failure.length)}  ${part.padEnd(partWidth)}  `;
    return start + wrap(text, TEXT_WIDTH - start.length).join(`\n${" ".repeat(start.length)}`);
  });
  return [title, ...lines].join("\n");
}

export const command = defineCommand({
  sections: { build: buildFlags, output: outputFlags.pick({ json: true }) },
  async run({ build }, { terminal }) {
    if (build.rebuild) buildAddon();
    const survey = surveyInstallation();
    const { cpu, cuda, checks } = survey;
    const text = [
      section("CPU", cpu, "missing"),
      section("CUDA", cuda, "missing"),
      checks.length > 0
        ? section("The GPU against the CPU", checks, "FAILED")
        : "Everything runs on the CPU. Only --device cuda needs what is missing under CUDA.",
    ];
    terminal.result(survey, text.join("\n\n"));
    if (checks.some((check) => !check.works)) {
      throw new InputError("The GPU failed a check. Use --device cpu, and please report this output.");
    }
  },
});
