// npm run bench:wide: every feature, on a small and a large input, to find the slowest.
import { Option, program } from "commander";
import { defaultThreads } from "#lib/autograd/machine";
import { filterOf, quickFlag, threadsFlag } from "../support/flags.ts";
import { publish, type Section } from "../support/results.ts";
import { inputOf, SIZES } from "./inputs.ts";
import { timeTasks } from "./tasks.ts";
import { type Effort, timeWidths } from "./widths.ts";

const TABLES = { steps: timeWidths, tasks: timeTasks };

const flags = program
  .argument("[filter...]", "patterns for the rows to time, such as gpf, backbone or predict")
  .addOption(new Option("--size <size>", "time on one input alone").choices(Object.keys(SIZES)))
  .addOption(new Option("--only <table>", "time one of the two tables").choices(Object.keys(TABLES)))
  .addOption(threadsFlag(defaultThreads()))
  .addOption(quickFlag())
  .parse()
  .opts<{ size?: string; only?: string; threads: number; quick?: boolean }>();
const { threads, quick, only, size = quick ? "small" : undefined } = flags;

const effort: Effort = {
  threads,
  wanted: filterOf(program.args),
  ...(quick
    ? { widths: [7, 64], calls: 1, budgetMs: 0 }
    : { widths: [7, 16, 24, 64, 256], calls: 3, budgetMs: 50 }),
};

const oneOrAll = <Value>(table: Record<string, Value>, chosen?: string) =>
  Object.entries(table).filter(([name]) => name === (chosen ?? name));

const sections: Section[] = [];
const figures: Record<string, unknown> = {};
for (const [sizeName, sizes] of oneOrAll(SIZES, size)) {
  const input = inputOf(sizes);
  for (const [tableName, time] of oneOrAll(TABLES, only)) {
    const result = await time(input, effort);
    sections.push(result.section);
    figures[`${sizeName} ${tableName}`] = result.figures;
  }
}
if (sections.every(({ rows }) => rows.length === 0)) program.error("No row matches the filter.");
publish("wide", flags, sections, figures);
