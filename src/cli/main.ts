#!/usr/bin/env node
// The `fprompt` command: finds the subcommand, and loads that one alone.
import module from "node:module";
import { Command as Parser } from "commander";
import { manifest } from "../manifest.ts";
import { printable } from "../printable.ts";
import type { Command } from "./command.ts";

const COMMANDS: Record<string, [summary: string, load: () => Promise<{ command: Command }>]> = {
  train: ["Train a model, and measure it on held-out nodes", () => import("./train.ts")],
  pretrain: ["Pre-train a backbone, to tune on this graph or another", () => import("./pretrain.ts")],
  predict: ["Score new people with a saved model", () => import("./predict.ts")],
  embed: ["Write the embeddings of a saved model or backbone", () => import("./embed.ts")],
  drift: ["Check whether new people are like those of training", () => import("./drift.ts")],
  compare: ["Compare methods on the same splits", () => import("./compare.ts")],
  search: ["Search for a method's settings, on validation nodes", () => import("./search.ts")],
  table: ["Put comparisons on several data sets in one table", () => import("./table.ts")],
  worker: ["Train the jobs that compare and search put on a queue", () => import("./worker.ts")],
  pokec: ["Build a regional benchmark from SNAP's raw Pokec files", () => import("./pokec.ts")],
  audit: ["Measure how scores or decisions treat groups", () => import("./audit.ts")],
  doctor: ["Show what is built, and how to mend what is missing", () => import("./doctor/command.ts")],
};

// From Node 22 on, the code that is loaded below is compiled once, and not in every run.
(module as { enableCompileCache?(): void }).enableCompileCache?.();

const { version, description } = manifest;
const program = new Parser("fprompt")
  .description(description)
  .version(version)
  .configureOutput({ outputError: (message, write) => write(printable(message)) });

const [first, second] = process.argv.slice(2);
const chosen = first === "help" ? second : first;
for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
  const parser = program.command(name).description(summary);
  if (name === chosen) (await load()).command(parser);
}
await program.parseAsync();
// Once nothing is left to do, taking the heap apart would only keep the user waiting.
process.once("beforeExit", () => process.exit());
