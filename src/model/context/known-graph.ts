// The graph that newcomers are scored against, read and linked by a model's rules.
import {
  checkEdges,
  checkNoShift,
  type Graph,
  type Linking,
  loadGraphFor,
  loadGraphForSchema,
  nearestLinks,
  readRowsFor,
  relink,
} from "../../data/index.ts";
import type { Watch } from "../../io/index.ts";
import { parseOptions } from "../../options.ts";
import type { ModelState } from "../model-file.ts";
import { inputOf, isGraph, type TableSource } from "../model-input.ts";

export const readRows = (source: TableSource, state: ModelState, watch: Watch) =>
  readRowsFor(state, { ...parseOptions(loadGraphForSchema, source), ...watch });

async function linked(source: Graph | TableSource, state: ModelState, linking: Linking) {
  const { linkRule } = state;
  if (linkRule.kind !== "nearest") {
    const graph = await (isGraph(source)
      ? relink(source, linkRule, linking)
      : loadGraphFor(state, { ...source, ...linking }));
    return { graph, search: undefined };
  }
  // A graph's links do not tell whose nearest is whose, so the search runs again.
  if (isGraph(source)) checkEdges(linkRule, source.linkRule.kind === "given");
  const rows = isGraph(source) ? source : await readRows(source, state, linking);
  const { links, summary, ...search } = await nearestLinks(rows, linkRule, linking);
  return { graph: { ...rows, links, summary: [...new Set([...rows.summary, ...summary])] }, search };
}

/** It keeps the encoded rows, and lets the table go. */
export async function readKnownGraph(
  source: Graph | TableSource,
  state: ModelState,
  linking: Linking,
  acceptShift: boolean,
) {
  const { graph, search } = await linked(source, state, linking);
  if (!acceptShift) checkNoShift(graph, state.encoding);
  const { name, nodeCount, schema, links, summary } = graph;
  return { name, nodeCount, schema, links, summary, search, ...inputOf(graph, state) };
}

export type KnownGraph = Awaited<ReturnType<typeof readKnownGraph>>;
