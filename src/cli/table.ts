// fprompt table
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../errors.ts";
import { METRIC_NAMES, type Metrics } from "../metrics/index.ts";
import { columnChoiceSchema, formatDataSets, TABLE_FORMATS } from "../report/index.ts";
import { defineCommand } from "./command.ts";

const tableFlags = z.strictObject({
  results: z
    .array(z.string().min(1))
    .describe("folders that fprompt compare wrote, or their result.json, each as path or title=path"),
  ...columnChoiceSchema.shape,
  format: z.enum(TABLE_FORMATS).default("latex").describe("format of the table on stdout"),
});

const metrics = z.looseObject({
  ...Object.fromEntries(METRIC_NAMES.map((name) => [name, z.number().nullable()])),
  reasons: z.record(z.string(), z.string()),
});

/** What a table needs of a comparison's result.json. */
const savedComparison = z.object({
  data: z.object({ name: z.string() }),
  methods: z.record(
    z.string(),
    z.object({
      runs: z.array(z.object({ test: metrics, measuredOn: z.enum(["test", "held-out"]).optional() })).min(1),
    }),
  ),
});

/** A folder may have = in its own name, so the whole text is tried as a path first. */
async function readResult(text: string) {
  const equals = (await stat(text).catch(() => undefined)) ? -1 : text.indexOf("=");
  const given = text.slice(equals + 1);
  const path = (await stat(given)).isDirectory() ? join(given, "result.json") : given;
  // A shell may have saved the output of --json with a byte order mark.
  const content = new TextDecoder().decode(await readFile(path));
  try {
    const { data, methods } = savedComparison.parse(JSON.parse(content));
    return {
      name: equals > 0 ? text.slice(0, equals) : data.name,
      methods: Object.entries(methods).map(([name, { runs }]) => ({
        name,
        measuredOn: runs[0].measuredOn,
        runs: runs.map(({ test }) => test as unknown as Metrics),
      })),
    };
  } catch {
    throw new InputError(`${path} is not the result.json of fprompt compare, in UTF-8.`);
  }
}

export const command = defineCommand({
  sections: { table: tableFlags },
  examples: [
    "fprompt table --results German=out/german,Credit=out/credit > table.tex",
    "fprompt table --results out/german --columns auc,statisticalParity --format markdown",
  ],
  async run({ table: { results, format = "latex", columns } }, { terminal }) {
    const dataSets = await Promise.all(results.map(readResult));
    terminal.result(undefined, formatDataSets(dataSets, format, { columns }));
  },
});
