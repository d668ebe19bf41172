// fprompt compare
import { z } from "zod";
import { InputError } from "../errors.ts";
import { METHODS } from "../methods/index.ts";
import { columnChoiceSchema, TABLE_FORMATS } from "../report/index.ts";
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
import { methodFrom } from "./method.ts";
import { EXIT_HELP, exitIfMissed, POLICY_KEYS, policyFlags } from "./policy.ts";
import { studyOptions } from "./study.ts";

const NAMES = Object.keys(METHODS);

const methodFlags = z.strictObject({
  methods: z
    .array(z.string().min(1))
    .optional()
    .describe(
      `each a name, a module's path, or label=either (${NAMES.join(" | ")}; default: all that suit the data)`,
    ),
  method: z.array(z.string().min(1)).optional().describe("a module of your own method, to add to those"),
  methodOptions: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("an option or a setting for one method alone, as in fprompt.tokens=5"),
});

const formatFlag = z.enum(TABLE_FORMATS).default("terminal").describe("format of the table on stdout");

async function variantOf(text: string): Promise<Variant> {
  const equals = text.lastIndexOf("=");
  const method = await methodFrom(text.slice(equals + 1));
  const name = typeof method === "string" ? method : method.name;
  return { label: equals > 0 ? text.slice(0, equals) : name, method };
}

async function variantsOf({ methods, method: own = [], methodOptions = {} }: z.input<typeof methodFlags>) {
  const options = Object.entries(methodOptions).map(([path, value]) => {
    const dot = path.lastIndexOf(".");
    return { path, label: path.slice(0, Math.max(dot, 0)), name: path.slice(dot + 1), value };
  });
  const variants = await Promise.all([...own, ...(methods ?? NAMES)].map(variantOf));
  const stray = options.find((option) => !variants.some(({ label }) => label === option.label));
  if (stray) {
    throw new InputError(
      `--method-options ${stray.path}: start it with one of the methods compared, as in ${variants[0].label}.${stray.name}.`,
    );
  }
  return variants.map((variant, index): Variant => {
    const given = options.filter(({ label }) => label === variant.label);
    const ifSuited = !methods && index >= own.length;
    return {
      ...withOptions(variant, Object.fromEntries(given.map(({ name, value }) => [name, value]))),
      ifSuited,
    };
  });
}

export const command = defineCommand({
  sections: {
    data: dataFlags,
    policy: policyFlags,
    methods: methodFlags,
    comparison: compareSchema.omit({ ...POLICY_KEYS, methods: true, checkpoints: true }),
    output: outputFlags.extend({ format: formatFlag, ...columnChoiceSchema.shape }),
  },
  examples: [
    "fprompt compare --dataset credit-small --out comparison",
    "fprompt compare --dataset german --methods fprompt,strict=fprompt --method-options strict.maxGap=0.01",
    "fprompt compare --dataset german --methods fprompt,fairgnn --method ./mine.mjs --curves --out curves",
  ],
  afterword: EXIT_HELP,
  async run({ data, policy, methods, comparison, output: { out, format, columns } }, { terminal, signal }) {
    const variants = await variantsOf(methods);
    const folder =
      out && (await checkOutputFolder(out, COMPARISON_FILES, [data.nodes, data.edges], "comparison"));
    const graph = await loadData(data, comparison, terminal, signal);
    const result = await compare(graph, {
      ...policy,
      ...comparison,
      methods: variants,
      ...studyOptions(out, terminal, signal),
    });
    if (folder) await folder.write(await comparisonFiles(graph.ids, result, { columns }));

    terminal.alerts(result.alerts, format !== undefined && format !== "terminal");
    terminal.result(comparisonSummary(result), formatComparison(result, format, { columns }));
    if (result.resumed > 0)
      terminal.note(`Resumed: ${result.resumed} of the results were in ${out} already.`);
    for (const note of result.notes) terminal.note(`note: ${note}`);
    if (folder) terminal.note(`Wrote ${COMPARISON_FILES.join(", ")} to ${out}.`);
    exitIfMissed(result.policy, terminal);
  },
});
