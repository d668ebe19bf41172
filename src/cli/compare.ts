// fprompt compare
import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../errors.ts";
import { METHODS } from "../methods/index.ts";
import { TABLE_FORMATS } from "../report/index.ts";
import { checkOutputFolder } from "../storage/index.ts";
import {
  COMPARISON_FILES,
  compare,
  compareSchema,
  comparisonFiles,
  comparisonSummary,
  formatComparison,
  type Variant,
  withOptions,
} from "../study/index.ts";
import { defineCommand, outputFlags } from "./command.ts";
import { dataFlags, loadData } from "./data.ts";

const NAMES = Object.keys(METHODS);

const methodFlags = z.strictObject({
  methods: z
    .array(z.string().min(1))
    .optional()
    .describe(`each a name or label=name (${NAMES.join(" | ")}; default: all that suit the data)`),
  methodOptions: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("an option or a setting for one method alone, as in fprompt.tokens=5"),
});

const formatFlag = z.enum(TABLE_FORMATS).default("terminal").describe("format of the table on stdout");

function variantsOf({ methods, methodOptions = {} }: z.input<typeof methodFlags>): Variant[] | undefined {
  const options = Object.entries(methodOptions).map(([path, value]) => {
    const dot = path.lastIndexOf(".");
    return { path, label: path.slice(0, Math.max(dot, 0)), name: path.slice(dot + 1), value };
  });
  if (!methods && options.length === 0) return undefined;
  const variants = (methods ?? NAMES).map((text) => {
    const equals = text.lastIndexOf("=");
    return { label: equals > 0 ? text.slice(0, equals) : text, method: text.slice(equals + 1) } as Variant;
  });
  const stray = options.find((option) => !variants.some(({ label }) => label === option.label));
  if (stray) {
    throw new InputError(
      `--method-options ${stray.path}: start it with one of the methods compared, as in ${variants[0].label}.${stray.name}.`,
    );
  }
  return variants.map((variant) => {
    const own = options.filter(({ label }) => label === variant.label);
    return withOptions(variant, Object.fromEntries(own.map(({ name, value }) => [name, value])));
  });
}

export const command = defineCommand({
  sections: {
    data: dataFlags,
    methods: methodFlags,
    comparison: compareSchema.omit({ methods: true, checkpoints: true }),
    output: outputFlags.extend({ format: formatFlag }),
  },
  examples: [
    "fprompt compare --dataset credit-small --out comparison",
    "fprompt compare --dataset german --methods fprompt,unmasked=fprompt --method-options unmasked.epsilon=none",
  ],
  async run({ data, methods, comparison, output: { out, format } }, { terminal, signal }) {
    const variants = variantsOf(methods);
    const folder =
      out && (await checkOutputFolder(out, COMPARISON_FILES, [data.nodes, data.edges], "comparison"));
    const graph = await loadData(data, comparison, terminal, signal);
    const result = await compare(graph, {
      ...comparison,
      methods: variants,
      checkpoints: out && join(out, "checkpoints"),
      signal,
      onProgress: terminal.trainingProgress,
    });
    if (folder) {
      await folder.write(await comparisonFiles(graph.ids, result));
      terminal.note(`Wrote ${COMPARISON_FILES.join(", ")} to ${out}.`);
    }

    if (result.resumed > 0)
      terminal.note(`Resumed: ${result.resumed} of the results were in ${out} already.`);
    for (const note of result.notes) terminal.note(`note: ${note}`);
    terminal.result(comparisonSummary(result), formatComparison(result, format));
  },
});
