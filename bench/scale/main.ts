// npm run bench:scale: from the command's start-up to a graph the size of all of Pokec.
import { Argument, Option, program } from "commander";
import { defaultThreads } from "#lib/autograd/machine";
import { quickFlag, threadsFlag } from "../support/flags.ts";
import { STOCK_VARIANTS } from "../support/pyg.ts";
import { progress, publish, type Section } from "../support/results.ts";
import { type Flags, largeGraph, type Part, sampling, start, twoThreads, wholeRun } from "./parts.ts";
import { longTable } from "./table.ts";

const PARTS: Record<string, { part: Part; needsData?: true }> = {
  start: { part: start },
  run: { part: wholeRun, needsData: true },
  threads: { part: twoThreads, needsData: true },
  table: { part: longTable },
  large: { part: largeGraph },
  sampling: { part: sampling },
};

const variantsFlag = new Option("--variants <names...>", "of stock PyG, beside the whole run");
const flags = program
  .addArgument(new Argument("[parts...]", "what to time; by default, all").choices(Object.keys(PARTS)))
  .addOption(variantsFlag.choices(STOCK_VARIANTS).default(STOCK_VARIANTS))
  .addOption(threadsFlag(defaultThreads()))
  .addOption(quickFlag())
  .parse()
  .opts<Flags>();

const sections: Section[] = [];
const figures: Record<string, unknown> = {};
for (const name of program.args.length > 0 ? program.args : Object.keys(PARTS)) {
  const { part, needsData } = PARTS[name];
  if (needsData && !process.env.FPROMPT_DATA) {
    progress(`Skipping ${name}: FPROMPT_DATA does not name the folder of the data sets`);
    continue;
  }
  progress(name);
  const result = await part(flags);
  sections.push(result.section);
  figures[name] = result.figures;
}
publish("scale", flags, sections, figures);
