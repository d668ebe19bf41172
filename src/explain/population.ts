// The people that a model has just been trained among, with their scores, and samples of them.
import { pickRows } from "../arrays.ts";
import { decide } from "../metrics/index.ts";
import type { DeviceGraph } from "../training/index.ts";
import { type EncodedRows, type Explained, logOddsOf } from "./margins.ts";

export interface ScoredRows extends EncodedRows {
  /** As the model scored them, with their links and groups. */
  readonly logOdds: Float32Array;
}

export type Population = ReturnType<typeof populationOf>;

/** Everything is in the graph's order, which follows what the rows hold and not where they stood in the file. */
export function populationOf(
  model: Explained,
  graph: DeviceGraph,
  probabilities: Float32Array,
  threshold: number,
) {
  const { classCount, favourable } = model;
  const approved = decide(probabilities, classCount, threshold).map((decision) => +(decision === favourable));
  const cut = classCount > 2 ? 0 : (favourable === 0 ? -1 : 1) * Math.log(threshold / (1 - threshold));
  return { model, graph, probabilities, logOdds: logOddsOf(probabilities, model), approved, cut };
}

/** At most `most` of the nodes, evenly spaced. */
export function spreadOver(nodes: Int32Array, most: number): Int32Array {
  if (nodes.length <= most) return nodes;
  return new Int32Array(most).map((_, turn) => nodes[Math.floor(((turn + 0.5) * nodes.length) / most)]);
}

export function sampleOf({ graph, logOdds }: Population, nodes: Int32Array): ScoredRows {
  return {
    count: nodes.length,
    cells: graph.cells(nodes),
    groups: graph.groups && pickRows(graph.groups, nodes),
    logOdds: pickRows(logOdds, nodes),
  };
}
