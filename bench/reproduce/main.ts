// npm run reproduce: the manual's and the papers' tables as Markdown, for the data sets at hand. It resumes where it stopped.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Command as Parser } from "commander";
import { z } from "zod";
import { defineCommand } from "#lib/cli/command";
import { cacheFolder } from "#lib/data/datasets";
import { compare } from "#lib/study/compare";
import { pretrain } from "#lib/study/pretrain";
import { deviceFields } from "#lib/training/execution";
import { counted } from "#lib/wording";
import { isAtHand, loadSource, type Source } from "./sources.ts";
import type { Bench, Tables } from "./table.ts";

const TABLES: Tables = {};
for (const file of readdirSync(join(import.meta.dirname, "tables")).sort()) {
  Object.assign(TABLES, (await import(`./tables/${file}`)).tables);
}
const NAMES = Object.keys(TABLES);

const flags = z.strictObject({
  tables: z.array(z.enum(NAMES)).default(NAMES).describe("which to make"),
  datasets: z.array(z.string()).optional().describe("only the panels that score one of these"),
  runs: z.int().min(1).default(5).describe("runs of each method"),
  seed: z.int().min(0).default(0).describe("seed of the first run"),
  trials: z.int().min(1).optional().describe("search each method's settings, with this many trials a run"),
  dataDir: z.string().optional().describe("folder of data sets (default: FPROMPT_DATA, or else the cache)"),
  checkpoints: z
    .string()
    .default("build/reproduce")
    .describe("folder of finished results; empty it after changing code"),
  ...deviceFields,
});

const command = defineCommand({
  sections: { options: flags },
  examples: ["npm run -s reproduce -- --tables 2,3 --runs 10 > tables.md"],
  async run({ options }, { terminal, signal }) {
    const {
      tables,
      datasets,
      runs,
      seed,
      trials,
      checkpoints,
      dataDir: given,
      ...device
    } = flags.parse(options);
    const dataDir = given ?? (process.env.FPROMPT_DATA || cacheFolder());
    const execution = { ...device, signal, onProgress: terminal.trainingProgress };
    const load = (source: Source) => loadSource(source, dataDir);
    const bench: Bench = {
      load,
      compare: async (source, own) =>
        compare(await load(source), { runs, seed, trials, checkpoints, ...execution, ...own }),
      pretrain: async (source, own) => pretrain(await load(source), { seed, ...execution, ...own }),
    };
    const print = (text: string) => {
      terminal.endProgress();
      console.log(`${text}\n`);
    };

    print(`Percent, on test nodes: mean ± deviation over ${counted(runs, "run")}, with seeds from ${seed}.`);
    const lacking = new Set<Source>();
    for (const { title, panels } of tables.map((name) => TABLES[name])) {
      print(`## ${title}`);
      for (const panel of panels.filter(({ needs }) => datasets?.includes(needs[0]) ?? true)) {
        const missing = panel.needs.filter((source) => !isAtHand(source, dataDir));
        for (const source of missing) lacking.add(source);
        print(`### ${panel.title}`);
        print(missing.length > 0 ? `Not made: it needs ${missing.join(" and ")}.` : await panel.run(bench));
      }
    }
    if (lacking.size > 0)
      terminal.note(`Not in ${dataDir}: ${[...lacking].join(", ")}. docs/paper.md says how to get them.`);
  },
});

const parser = new Parser("npm run reproduce --");
command(parser);
await parser.parseAsync();
