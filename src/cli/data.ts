// The DATA flags, and the graph that they name.
import { z } from "zod";
import {
  DATASET_NAMES,
  type Graph,
  type Linking,
  loadDataset,
  loadDatasetSchema,
  loadGraph,
  loadGraphSchema,
  syntheticLending,
} from "../data/index.ts";
import { InputError } from "../errors.ts";
import { type DeviceChoice, deviceOf } from "../training/index.ts";
import { kebabCase } from "./spelling.ts";
import type { Terminal } from "./terminal.ts";

export const dataFlags = z.strictObject({
  dataset: z
    .enum(["synthetic", ...DATASET_NAMES])
    .optional()
    .describe("a named data set, in place of --nodes"),
  ...loadDatasetSchema.shape,
  ...loadGraphSchema.partial({ nodes: true }).omit({ threads: true }).shape,
});

type DataFlags = z.input<typeof dataFlags>;

function load(
  { dataset, dataDir, nodes, ...table }: DataFlags,
  { threads, ...watch }: Linking,
): Promise<Graph> | Graph {
  if (dataset === undefined) {
    if (nodes === undefined)
      throw new InputError("Give your table with --nodes, or name a data set with --dataset.");
    return loadGraph({ nodes, ...table, ...watch, threads });
  }
  const [stray] = nodes === undefined ? Object.keys(table) : ["nodes"];
  if (stray)
    throw new InputError(`--${kebabCase(stray)} is for your own table, and does not go with --dataset.`);
  return dataset === "synthetic" ? syntheticLending() : loadDataset(dataset, { dataDir, ...watch });
}

/** Loads the graph, and tells the user what was read. */
export async function loadData(
  flags: DataFlags,
  { device = "cpu", threads, spmm }: Partial<DeviceChoice>,
  terminal: Terminal,
  signal: AbortSignal,
): Promise<Graph> {
  // A missing GPU is reported now, and not after a long load.
  const { build } = deviceOf({ device, threads, spmm }).describe();
  if (build === "wasm" && device !== "wasm")
    terminal.note("Running on WebAssembly. `fprompt doctor` says how to get the faster native addon.");
  const graph = await load(flags, { signal, onProgress: terminal.loadProgress, threads });
  terminal.note([...graph.summary, ...graph.warnings.map((warning) => `warning: ${warning}`)].join("\n"));
  return graph;
}
