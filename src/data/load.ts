// Makes a graph from files or from memory: for training, or by a trained model's saved rules.

import {
  checkFirstRow,
  EdgeList,
  type EdgeOptions,
  type Edges,
  readEdges,
  readTable,
  type Table,
} from "../io/index.ts";
import { parseOptions } from "../options.ts";
import type { LinkRule } from "./encoding.ts";
import { fitEncoding } from "./fit-encoding.ts";
import type { Graph } from "./graph.ts";
import { checkRowNumbers } from "./id-columns.ts";
import { nearestLinks } from "./nearest.ts";
import {
  type CreateGraphOptions,
  createGraphSchema,
  type Linking,
  type LoadGraphForOptions,
  type LoadGraphOptions,
  loadGraphForSchema,
  loadGraphSchema,
  type TableOptions,
} from "./options.ts";
import { readOptionsFor } from "./reading.ts";
import { type UnlinkedGraph, withRoles } from "./roles.ts";
import { checkEdges, readRowsFor, type SavedRules, withTrainedWeight } from "./saved-rules.ts";

/** Reads a table of people and, if there is one, a list of links between them. */
export async function loadGraph(given: LoadGraphOptions): Promise<Graph> {
  const options = parseOptions(loadGraphSchema, given);
  return fromTable(await readTable(options.nodes, readOptionsFor(options)), options.edges, options);
}

/** As `loadGraph`, from row objects or an array per column. */
export async function createGraph(given: CreateGraphOptions): Promise<Graph> {
  const options = parseOptions(createGraphSchema, given);
  return fromTable(
    await readTable(options.nodes, readOptionsFor(options), options.name),
    options.edges,
    options,
  );
}

/** Reads only the columns that a model needs, each as the kind that it had in training, and links by its rule. */
export async function loadGraphFor(saved: SavedRules, given: LoadGraphForOptions): Promise<Graph> {
  const options = parseOptions(loadGraphForSchema, given);
  return linked(await readRowsFor(saved, options), saved.linkRule, options.edges, options);
}

/** The same rows, linked as a model's training graph was. */
export async function relink(graph: Graph, linkRule: LinkRule, linking: Linking = {}): Promise<Graph> {
  checkEdges(linkRule, graph.linkRule.kind === "given");
  const same = linkRule.kind === "given" || JSON.stringify(graph.linkRule) === JSON.stringify(linkRule);
  return same ? graph : linked(graph, linkRule, undefined, linking);
}

async function fromTable(
  table: Table,
  edges: string | Edges | undefined,
  options: TableOptions,
): Promise<Graph> {
  const unlinked = await withRoles(table, options);
  const k = options.neighbours;
  if (edges === undefined) {
    const rule: LinkRule =
      k === 0 ? { kind: "none" } : { kind: "nearest", k, encoding: fitEncoding(unlinked) };
    return linked(unlinked, rule, undefined, options);
  }
  const { edgeWeight } = options;
  return linked(
    unlinked,
    { kind: "given", ...(edgeWeight && { edgeWeight }) },
    edges,
    { ...options, isForTraining: true },
    table,
  );
}

async function linked(
  graph: UnlinkedGraph,
  linkRule: LinkRule,
  edges: string | Edges | undefined,
  options: Linking & EdgeOptions,
  table?: Table,
): Promise<Graph> {
  const { signal, onProgress, threads } = options;
  signal?.throwIfAborted();
  const { ids } = graph;
  const { links, summary } =
    edges !== undefined
      ? await givenLinks(graph, edges, withTrainedWeight(linkRule, options), table)
      : linkRule.kind === "nearest"
        ? await nearestLinks(graph, linkRule, { signal, onProgress, threads })
        : { links: new EdgeList().finish(ids.length).links, summary: ["Rows are not linked."] };
  const lone = edges !== undefined && links.neighbours.length === 0;
  const warnings = lone
    ? [...graph.warnings, "The edge list holds no edge, so every row stands alone."]
    : graph.warnings;
  // A graph holds no native memory, so the collector frees all of it.
  return { ...graph, links, linkRule, summary: [...graph.summary, ...summary], warnings, dispose() {} };
}

/** `table` is searched for a column that the edges may refer to, where no model says that they do not. */
async function givenLinks(graph: UnlinkedGraph, edges: string | Edges, options: EdgeOptions, table?: Table) {
  const { name, ids, schema } = graph;
  const read = await readEdges(edges, { name, ids, idColumn: schema.id }, options);
  if (read.assumesFirstRow && table) checkRowNumbers(table, read.links);
  if (read.assumesFirstRow && typeof edges === "string") checkFirstRow(edges, name, read.links);
  return read;
}
