// The graphs that the tables need, and whether their files are at hand. Nothing here downloads.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DATASETS, type DatasetName } from "#lib/data/catalogue";
import { loadDataset } from "#lib/data/datasets";
import type { Graph } from "#lib/data/graph";
import { loadGraph } from "#lib/data/load";

/** The first rows of Pokec-z's table, and the links among them. It is no benchmark. */
const SAMPLE = "pokec-z sample";
const SAMPLE_FILES = ["pokec_heads/region_job.csv", "pokec_heads/region_job_relationship.txt"];

export type Source = DatasetName | typeof SAMPLE;

export function isAtHand(source: Source, dataDir: string): boolean {
  const exists = (path: string) => existsSync(join(dataDir, path));
  if (source === SAMPLE) return SAMPLE_FILES.every(exists);
  const { nodes, edges } = DATASETS[source];
  return nodes.paths.some(exists) && edges.paths.some(exists);
}

export async function loadSource(source: Source, dataDir: string): Promise<Graph> {
  if (source !== SAMPLE) return loadDataset(source, { dataDir });
  const [nodes, edges] = SAMPLE_FILES.map((path) => join(dataDir, path));
  return { ...(await loadGraph({ nodes, edges, ...DATASETS["pokec-z"].options })), name: SAMPLE };
}
