// The graphs on which whole steps are timed. They come from the folder that FPROMPT_DATA names.
import { join } from "node:path";
import { type Graph, loadDataset, loadGraph } from "#lib/data/index";

/** Pokec-n's real links, labels and regions. Its features are borrowed from a sample, so it serves for timing only. */
async function pokecStructure(): Promise<Graph> {
  const folder = process.env.FPROMPT_DATA ?? ".";
  const roles = { label: "I_am_working_in_field", sensitive: "region", positive: "1,2,3", unlabelled: -1 };
  const sample = await loadGraph({
    nodes: join(folder, "pokec_heads/region_job_2.csv"),
    id: "user_id",
    neighbours: 0,
    ...roles,
  });
  const graph = await loadGraph({
    nodes: join(folder, "pokec_n_structure/nodes.csv"),
    edges: join(folder, "pokec_n_structure/edges.txt.gz"),
    ...roles,
  });
  const features = sample.features.map((feature) => {
    if (feature.kind !== "number") throw new Error(`${feature.name} should hold numbers.`);
    return {
      ...feature,
      values: new Float32Array(graph.nodeCount).map((_, row) => feature.values[row % sample.nodeCount]),
    };
  });
  return { ...graph, name: "pokec-n", features, trainingCap: 3000 };
}

export const WORKLOADS = {
  credit: { width: 16, load: () => loadDataset("credit") },
  "credit-small": { width: 16, load: () => loadDataset("credit-small") },
  "pokec-ba": { width: 24, load: () => loadDataset("pokec-ba") },
  "pokec-n": { width: 24, load: pokecStructure },
};

export function workloadNamed(name: string | undefined) {
  const found = Object.entries(WORKLOADS).find(([known]) => known === name);
  if (!found) throw new Error(`Name a workload: ${Object.keys(WORKLOADS).join(", ")}.`);
  return found[1];
}
