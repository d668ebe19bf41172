// Loads a named data set from a data folder or the cache, downloading it on first use.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { InputError, option } from "../errors.ts";
import type { Watch } from "../io/index.ts";
import { parseOptions } from "../options.ts";
import { download } from "../storage/index.ts";
import { quoted } from "../wording.ts";
import { DATASET_NAMES, DATASETS, type Dataset, type DatasetName, type PublishedFile } from "./catalogue.ts";
import type { Graph } from "./graph.ts";
import { loadGraph } from "./load.ts";
import { type LoadDatasetOptions, loadDatasetSchema } from "./options.ts";

/** The paper trains on at most this many rows per class. */
const TRAINING_CAP = 3000;

/** Loads a named benchmark, which is downloaded on first use. */
export async function loadDataset(
  name: DatasetName | (string & {}),
  given: LoadDatasetOptions = {},
): Promise<Graph> {
  const options = parseOptions(loadDatasetSchema, given);
  const { dataDir = process.env.FPROMPT_DATA || undefined, ...watch } = options;
  if (!Object.hasOwn(DATASETS, name)) {
    throw new InputError(
      `There is no data set ${quoted(String(name))}. Choose among ${DATASET_NAMES.join(", ")}.`,
    );
  }
  const dataset: Dataset = DATASETS[name as DatasetName];
  const nodes = await locate(dataset.nodes, dataDir, watch);
  const edges = await locate(dataset.edges, dataDir, watch);
  const numbering = { firstRow: dataset.options.id === undefined ? 0 : undefined };
  const graph = await loadGraph({ nodes, edges, ...numbering, ...dataset.options, ...watch });
  return {
    ...graph,
    name,
    // Pokec's label is cut at 1, and the literature calls the two sides 0 and 1.
    labels: graph.labels && dataset.options.cut ? { ...graph.labels, names: ["0", "1"] } : graph.labels,
    trainingCap: TRAINING_CAP,
    summary: [`Data set ${name}: ${dataset.credit}.`, ...graph.summary],
  };
}

/** Where downloads are kept. */
export function cacheFolder(): string {
  const { FPROMPT_CACHE, XDG_CACHE_HOME } = process.env;
  return FPROMPT_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "fprompt", "data");
}

/** With a data folder, nothing is downloaded: whoever names one expects its files to be used. */
async function locate(file: PublishedFile, dataDir: string | undefined, watch: Watch): Promise<string> {
  const { FPROMPT_MIRROR } = process.env;
  const folder = dataDir ?? cacheFolder();
  const paths = file.paths.map((path) => join(folder, path));
  const found = paths.find((path) => existsSync(path));
  if (found) return found;

  const url = `${(FPROMPT_MIRROR || "https://raw.githubusercontent.com").replace(/\/$/, "")}/${file.address}`;
  if (dataDir !== undefined) {
    throw new InputError(
      `${paths[0]} is missing. Save ${url} there, or leave out ${option("dataDir")} and FPROMPT_DATA to have it downloaded.`,
    );
  }
  await download(url, file.hash, paths[0], watch);
  return paths[0];
}
