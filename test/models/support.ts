// A small synthetic lender as row objects, and models that train on it in a blink.
import { join } from "node:path";
import { createGraph } from "../../src/data/load.ts";
import { syntheticLending } from "../../src/data/synthetic.ts";
import { train } from "../../src/study/train.ts";
import { range } from "../support/matrices.ts";
import { scratchFolder } from "../support/scratch.ts";

export const ROLES = { id: "id", label: "repaid", sensitive: "group" };
export const QUICK = { pretrainEpochs: 3, epochs: 10, width: 8, learningRate: 0.05, threads: 1 };
export const MASKED = { methodOptions: { epsilon: 0.6 } };

/** Few links are kept, so that three hops do not cover the graph. */
export function lender(nodes = 400, seed = 0) {
  const { features, labels, groups, links } = syntheticLending({ nodes, seed });
  const rows = range(nodes).map((row) => ({
    id: `person-${seed}-${row}`,
    ...Object.fromEntries(features.map(({ name, values }) => [name, values[row]])),
    purpose: ["car", "home", "study"][row % 3],
    group: groups.names[groups.codes[row]],
    repaid: labels.names[labels.codes[row]],
  }));
  const edges = range(nodes).flatMap((row) =>
    [...links.neighbours.subarray(links.rowStart[row], links.rowStart[row + 1])]
      .filter((other) => other < row && (other + row) % 3 === 0)
      .map((other) => [rows[row].id, rows[other].id, 1 + (other % 3)]),
  );
  return { nodes: rows, edges };
}

export const without = (rows, ...columns) =>
  rows.map((row) => Object.fromEntries(Object.entries(row).filter(([name]) => !columns.includes(name))));

export async function trained(table, options = {}, roles = {}) {
  const graph = await createGraph({ ...table, ...ROLES, ...roles });
  return { graph, ...(await train(graph, { ...QUICK, ...options })) };
}

export async function saved(modelOrBackbone) {
  const path = join(scratchFolder(), "saved.safetensors");
  await modelOrBackbone.save(path);
  return path;
}
