// Synthetic inputs in sizes of no data set of ours, in memory and as files.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Graph, syntheticLarge } from "#lib/data/index";
import { Draws } from "#lib/draws";
import { scratchFolder } from "../support/processes.ts";
import { count } from "../support/results.ts";

export const SIZES = {
  small: { nodes: 1900, edges: 11_000, features: 9 },
  large: { nodes: 27_000, edges: 230_000, features: 43 },
};

export interface Input {
  readonly title: string;
  readonly graph: Graph;
  readonly folder: string;
  /** A file with a score, a label, a group, a region, a month and a weight for each node. */
  readonly scores: string;
  /** The same graph, as `loadGraph` and the command's flags name it. */
  readonly files: { nodes: string; edges: string; id: string; label: string; sensitive: string };
}

/** The header, and then a row for each node. */
export function nodeRows({ ids, features, labels, groups }: Graph) {
  const columns = features.flatMap((feature) => (feature.kind === "number" ? feature : []));
  const lines = ids.map((id, row) => [
    id,
    labels?.codes[row],
    groups?.names[groups.codes[row]],
    ...columns.map(({ values }) => Number(values[row].toFixed(4))),
  ]);
  return [["id", "label", "group", ...columns.map(({ name }) => name)], ...lines];
}

function edgeLines({ ids, links: { rowStart, neighbours } }: Graph): string[] {
  return ids.flatMap((id, row) =>
    [...neighbours.subarray(rowStart[row], rowStart[row + 1])]
      .filter((other) => other > row)
      .map((other) => `${id},${ids[other]}`),
  );
}

function scoreLines({ ids }: Graph): string[] {
  const random = new Draws(1);
  const scores = ids.map(() => random.uniform());
  const lines = scores.map((score) =>
    [
      score.toFixed(6),
      +(random.uniform() < score),
      random.below(2),
      "abcde"[random.below(5)],
      1 + random.below(12),
      1 + random.below(9),
    ].join(),
  );
  return ["score,label,group,region,month,weight", ...lines];
}

export function inputOf({ nodes, edges, features }: typeof SIZES.small): Input {
  const graph = syntheticLarge({ nodes, edges, features, seed: 7 });
  const folder = scratchFolder();
  const paths = { nodes: join(folder, "nodes.csv"), edges: join(folder, "edges.csv") };
  writeFileSync(paths.nodes, nodeRows(graph).join("\n"));
  writeFileSync(paths.edges, ["source,target", ...edgeLines(graph)].join("\n"));
  const scores = join(folder, "decisions.csv");
  writeFileSync(scores, scoreLines(graph).join("\n"));
  const title = `${count(nodes)} synthetic nodes, ${count(edges)} edges and ${features} features`;
  return { title, graph, folder, scores, files: { ...paths, id: "id", label: "label", sensitive: "group" } };
}
